"""The init command: write cluster.yaml and run the first discovery, or do nothing at all."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median_high

from topogitops.model import hostlist
from topogitops.model.config import slurm_release
from topogitops.model.errors import InputError, Problem, Problems, suggest
from topogitops.model.finding import Finding
from topogitops.model.inventory import Inventory
from topogitops.model.snapshot import Snapshot
from topogitops.render.registry import RENDERERS
from topogitops.repo import changes, config_file, git, session
from topogitops.repo.cluster import Cluster
from topogitops.repo.journal import Journal
from topogitops.repo.paths import ClusterPaths, check_folder_name, files_under
from topogitops.repo.schemas import schema_files
from topogitops.resolve.descriptions import homonyms
from topogitops.resolve.evidence import described_hosts
from topogitops.sources import node_name_map
from topogitops.sources.registry import KINDS, Capture
from topogitops.sources.saved import read_file, read_saved
from topogitops.workflow import template
from topogitops.workflow.build import Build, build
from topogitops.workflow.discover import ask_sources
from topogitops.workflow.routing import join, refuse_same_subnet

DEFAULT_OUTPUTS = ("slurm-tree", "node-labels")


@dataclass(frozen=True)
class InitRequest:
    name: str
    saved: Sequence[str]
    source_kind: str | None
    command: str | None
    node_name_map: str | None
    outputs: Sequence[str]
    slurm_version: str


def init(root: Path, request: InitRequest) -> Build:
    _check(request)
    paths = ClusterPaths(request.name)
    if Journal(root).pending:
        with session.writing(root) as run:
            if paths.config in run.recovered:  # it was this very init that was interrupted
                cluster = Cluster.open(root, request.name)
                return build(cluster, cluster.load())
    _refuse_existing(root, paths)

    # Nothing is created, not even the git repository, until the whole result is known.
    result = _first_build(root, paths, request)
    root.mkdir(parents=True, exist_ok=True)
    git.init_if_needed(root)
    with session.writing(root) as run:
        _refuse_existing(root, paths)
        run.journal.apply(result.changes)
    return result


def _check(request: InitRequest) -> None:
    problems = Problems()
    with problems:
        check_folder_name(request.name, "cluster")
    if not request.saved and not request.source_kind:
        problems.add(Problem("init needs a capture or a live source", "Give --from PATH, or --source ibnetdiscover."))
    for kind, known in [(request.source_kind, list(KINDS)), *((kind, list(RENDERERS)) for kind in request.outputs)]:
        if kind is not None and kind not in known:
            problems.add(Problem(f"there is no kind '{kind}'", suggest(kind, known, f"Pick from {', '.join(known)}.")))
    for option, check, value in (
        ("--slurm-version", slurm_release, request.slurm_version),
        ("--command", shlex.split, request.command or ""),
    ):
        try:
            check(value)
        except ValueError as error:
            problems.add(Problem(f"{option}: {error}"))
    problems.raise_any()


def _refuse_existing(root: Path, paths: ClusterPaths) -> None:
    if (root / paths.config).exists():
        cure = "Run `topogitops discover` to update it, or pick another name."
        raise InputError(Problem(f"cluster {paths.name} already exists", cure, paths.config))
    for path in (paths.lock, paths.snapshots, paths.guids, paths.outputs):
        if (root / path).is_file() or files_under(root, path):
            raise InputError(Problem("init would overwrite this", "Move it away, or pick another name.", path))


def _first_build(root: Path, paths: ClusterPaths, request: InitRequest) -> Build:
    files, names = {}, None
    if request.node_name_map:
        data = files[f"{paths.folder}/{template.NODE_NAME_MAP}"] = read_file(request.node_name_map, root)
        names = node_name_map.parse(data, request.node_name_map)
    command = shlex.split(request.command or "") or (
        KINDS[request.source_kind].default_command if request.source_kind else ()
    )
    captures = _name_sources(read_saved(request.saved, root))
    kinds = {name: parts[0].kind for name, parts in captures.items()}
    if not captures and request.source_kind:
        kinds = {KINDS[request.source_kind].default_name: request.source_kind}
    if command and len(kinds) > 1:
        raise InputError(
            Problem("one command cannot scan several subnets", "Set each source's command in cluster.yaml.")
        )
    outputs = list(dict.fromkeys(request.outputs or DEFAULT_OUTPUTS))
    write = partial(
        template.cluster_yaml, kinds, command, outputs, slurm_release(request.slurm_version), has_map=bool(files)
    )

    def cluster_from(text: str) -> Cluster:
        return Cluster(root, paths, config_file.parse(text.encode(), paths.config))

    snapshots: dict[str, Snapshot] = {name: join(parts) for name, parts in captures.items()}
    findings: list[Finding] = []
    if not snapshots:
        snapshots, findings = ask_sources(cluster_from(write()), next(filter(Path.is_dir, (root, *root.parents))))
    hosts = set(described_hosts(snapshots.values(), names or {}))
    write = partial(write, full_names=any(len(full) > 1 for full in homonyms(hosts).values()))
    cluster = cluster_from(write())
    result = build(cluster, Inventory(paths.name, cluster.file.config, snapshots, names or {}), snapshots)

    first = result.inventory.lock.hosts[0]
    files[paths.config] = write(example=(first.name, first.group or "")).encode()
    pending = changes.plan(root, files | schema_files())
    pending.add(result.changes)
    findings += result.findings + _ghost_warning(result)
    return replace(result, changes=pending, host_changes={}, findings=findings)


def _name_sources(captures: Sequence[tuple[str | None, Capture]]) -> dict[str, list[Capture]]:
    """Each capture is a source of its own, unless SOURCE=PATH gives several the same name."""
    refuse_same_subnet([capture for _, capture in captures])
    taken = {name for name, _ in captures}
    sources: dict[str, list[Capture]] = {}
    for name, capture in captures:
        stem = KINDS[capture.kind].default_name
        free = (each for n in count(1) if (each := stem if n == 1 else f"{stem}-{n}") not in taken | sources.keys())
        sources.setdefault(name or next(free), []).append(capture)
    return sources


def _ghost_warning(result: Build) -> list[Finding]:
    if not result.inventory.config.outputs.node_labels:
        return []
    cables = {host: len(guids) for host, guids in result.inventory.guids.adapters.items()}
    usual = median_high(cables.values())
    suspects = [host for host, number in cables.items() if 2 * number <= usual]
    hint = f" These have far fewer cables than most hosts: {hostlist.brief(suspects)}." if suspects else ""
    pattern = hostlist.compress(suspects) if 0 < len(suspects) <= 30 else "storage-*"
    message = (
        "node-labels has a manifest for every host. Applying one for a host that is no Kubernetes Node, such as a "
        f"storage or management server, would create that Node.{hint}\n"
        f"  Select the Nodes in {result.cluster.paths.config}, then run `topogitops compile`:\n"
        f"    outputs:\n      node-labels:\n        hosts:\n          exclude: [{json.dumps(pattern)}]"
    )
    return [Finding("ghost-node", message, tuple(sorted(suspects)))]
