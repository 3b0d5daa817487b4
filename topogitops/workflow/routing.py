"""Decides which source each saved capture belongs to."""

from collections.abc import Sequence
from functools import cache

from topogitops.model.errors import InputError, Problem, Problems, suggest
from topogitops.model.snapshot import Snapshot
from topogitops.repo.cluster import Cluster
from topogitops.sources.registry import Capture

Target = tuple[str, str]  # cluster, source


def route(captures: Sequence[tuple[str | None, Capture]], clusters: Sequence[Cluster]) -> dict[Target, Snapshot]:
    kinds = {(cluster.name, source.name): source.kind for cluster in clusters for source in cluster.file.config.sources}
    by_name = {cluster.name: cluster for cluster in clusters}

    @cache
    def known_guids(target: Target) -> frozenset[str]:
        snapshot = by_name[target[0]].read_snapshot(target[1])
        return frozenset(snapshot.guids() if snapshot else ())

    def targets_of(named: str | None, capture: Capture) -> list[Target]:
        able = [target for target, kind in kinds.items() if kind == capture.kind]
        if not able:
            cure = "Add one under `sources` in cluster.yaml."
            raise InputError(Problem(f"no source reads {capture.kind} output", cure, capture.origin))
        names = sorted({source for _, source in able})
        if named is not None and named not in names:
            raise InputError(
                Problem(f"there is no source '{named}'", suggest(named, names, f"Pick from {', '.join(names)}."))
            )
        candidates = [target for target in able if named in (None, target[1])]
        if len(candidates) == 1:
            return candidates
        guids = set(capture.snapshot.guids())
        shared = {target: len(guids & known_guids(target)) for target in candidates}
        # One spare part that crossed over says little. Clusters that share a subnet each get the capture.
        best = [target for target in candidates if 2 * shared[target] > max(shared.values())]
        if not best or len({cluster for cluster, _ in best}) < len(best):
            listed = ", ".join(f"{source} of {cluster}" for cluster, source in best or candidates)
            cure = "Say which with --from SOURCE=PATH" + (", and --cluster." if len(clusters) > 1 else ".")
            raise InputError(Problem(f"its GUIDs do not tell which source it is for: {listed}", cure, capture.origin))
        return best

    routed: dict[Target, list[Capture]] = {}
    problems = Problems()
    for named, capture in captures:
        with problems:
            for target in targets_of(named, capture):
                routed.setdefault(target, []).append(capture)
    problems.raise_any()
    return {target: join(parts) for target, parts in routed.items()}


def join(captures: Sequence[Capture]) -> Snapshot:
    """Captures of separate subnets as one snapshot."""
    refuse_same_subnet(captures)
    return Snapshot({guid: switch for capture in captures for guid, switch in capture.snapshot.switches.items()})


def refuse_same_subnet(captures: Sequence[Capture]) -> None:
    for index, capture in enumerate(captures):
        for earlier in captures[:index]:
            if not capture.snapshot.switches.keys().isdisjoint(earlier.snapshot.switches):
                cause = f"{earlier.origin} and {capture.origin} are captures of the same subnet"
                raise InputError(Problem(cause, "Give only the newest."))
