"""Decides which source each saved capture belongs to."""

from collections.abc import Sequence
from functools import cache

from topogitops.model.errors import InputError, Problem, Problems, suggest
from topogitops.model.snapshot import Snapshot
from topogitops.repo.cluster import Cluster
from topogitops.sources.capture import Capture
from topogitops.sources.registry import KINDS

Target = tuple[str, str]  # cluster, source


def route(captures: Sequence[tuple[str | None, Capture]], clusters: Sequence[Cluster]) -> dict[Target, Capture]:
    kinds = {(cluster.name, source.name): source.kind for cluster in clusters for source in cluster.file.config.sources}
    by_name = {cluster.name: cluster for cluster in clusters}

    @cache
    def identities(target: Target) -> frozenset[str]:
        snapshot = by_name[target[0]].read_snapshot(target[1])
        return frozenset(snapshot.identities() if snapshot else ())

    def targets_of(named: str | None, capture: Capture) -> list[Target]:
        able = [target for target, kind in kinds.items() if kind == capture.kind]
        if not able:
            entry = f"{{name: {KINDS[capture.kind].default_name}, kind: {capture.kind}}}"
            cure = f"Add this under `sources` in cluster.yaml: - {entry}"
            raise InputError(Problem(f"no source reads {capture.kind} output", cure, capture.origin))
        names = sorted({source for _, source in able})
        if named is not None and named not in names:
            raise InputError(
                Problem(f"there is no source '{named}'", suggest(named, names, f"Pick from {', '.join(names)}."))
            )
        candidates = [target for target in able if named in (None, target[1])]
        if len(candidates) == 1:
            return candidates
        own = set(capture.snapshot.identities())
        shared = {target: len(own & identities(target)) for target in candidates}
        # One spare part that crossed over says little. Clusters that share a subnet each get the capture.
        best = [target for target in candidates if 2 * shared[target] > max(shared.values())]
        if not best or len({cluster for cluster, _ in best}) < len(best):
            listed = ", ".join(f"{source} of {cluster}" for cluster, source in best or candidates)
            cure = "Say which with --from SOURCE=PATH" + (", and --cluster." if len(clusters) > 1 else ".")
            raise InputError(
                Problem(f"its GUIDs and host names do not tell which source it is for: {listed}", cure, capture.origin)
            )
        return best

    routed: dict[Target, list[Capture]] = {}
    problems = Problems()
    for named, capture in captures:
        with problems:
            for target in targets_of(named, capture):
                routed.setdefault(target, []).append(capture)
    problems.raise_any()
    return {target: join(parts) for target, parts in routed.items()}


def join(captures: Sequence[Capture]) -> Capture:
    """Captures of separate subnets or hosts as one."""
    refuse_overlap(captures)
    whole = Capture(captures[0].origin, captures[0].kind, Snapshot(), [])
    for capture in captures:
        whole.snapshot.switches.update(capture.snapshot.switches)
        whole.snapshot.tree.update(capture.snapshot.tree)
        whole.snapshot.hosts.update(capture.snapshot.hosts)
        whole.snapshot.instances.update(capture.snapshot.instances)
        whole.snapshot.profiles.update(capture.snapshot.profiles)
        whole.findings.extend(capture.findings)
    return whole


def refuse_overlap(captures: Sequence[Capture]) -> None:
    first_in: dict[tuple[str, str, str], Capture] = {}
    for capture in captures:
        snapshot = capture.snapshot
        for what, names in (("subnet", snapshot.switches), ("host", snapshot.hosts), ("switch", snapshot.tree)):
            for name in names:
                if (earlier := first_in.setdefault((capture.kind, what, name), capture)) is not capture:
                    which = "" if what == "subnet" else f", {name}"
                    cause = f"{earlier.origin} and {capture.origin} are captures of the same {what}{which}"
                    raise InputError(Problem(cause, "Give only the newest."))
