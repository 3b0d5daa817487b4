"""The init command: write cluster.yaml and run the first discovery, or do nothing at all."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from statistics import median_high

from topogitops.model import hostlist
from topogitops.model.config import DEFAULT_SLURM_VERSION, slurm_release
from topogitops.model.errors import InputError, Problem, Problems, suggest
from topogitops.model.finding import Finding
from topogitops.model.inventory import Inventory
from topogitops.model.snapshot import Snapshot
from topogitops.render.registry import RENDERERS
from topogitops.render.slurm.topologies import FIRST_WITH_BLOCKS, FIRST_WITH_RINGS
from topogitops.repo import changes, config_file, git, session, shared_files
from topogitops.repo.cluster import Cluster
from topogitops.repo.files import WorkTree
from topogitops.repo.journal import Journal
from topogitops.repo.paths import ClusterPaths, check_folder_name
from topogitops.resolve.descriptions import homonyms
from topogitops.resolve.evidence import described_hosts
from topogitops.resolve.instances import name_instances
from topogitops.sources import node_name_map
from topogitops.sources.capture import Capture
from topogitops.sources.registry import KINDS, is_live
from topogitops.sources.saved import read_file, read_saved
from topogitops.workflow import template
from topogitops.workflow.build import Build, build
from topogitops.workflow.gather import ask_sources, snapshots_of
from topogitops.workflow.progress import step
from topogitops.workflow.routing import join, refuse_overlap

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
    settings: Sequence[str] = ()  # KEY=VALUE, for the live source


def init(root: Path, request: InitRequest) -> Build:
    request = _without_alias(request)
    _check(request)
    paths = ClusterPaths(request.name)
    if Journal(root).pending:
        with session.writing(root) as run:
            if paths.config in run.recovered:  # it was this very init that was interrupted
                cluster = Cluster.open(WorkTree(root), request.name)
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


def _without_alias(request: InitRequest) -> InitRequest:
    """These need no kind of their own: one is another view of a subnet, and the other states its topology in labels."""
    if request.source_kind == "iblinkinfo":
        return replace(request, source_kind="ibnetdiscover", command=request.command or "iblinkinfo")
    if request.source_kind == "crusoe":
        return replace(request, source_kind="kubernetes", settings=("preset=crusoe", *request.settings))
    return request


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
        if (root / path).is_file() or WorkTree(root).under(path):
            raise InputError(Problem("init would overwrite this", "Move it away, or pick another name.", path))


def _first_build(root: Path, paths: ClusterPaths, request: InitRequest) -> Build:
    files, names = {}, {}
    if request.node_name_map:
        data = files[f"{paths.folder}/{template.NODE_NAME_MAP}"] = read_file(request.node_name_map, root)
        names = node_name_map.parse(data, request.node_name_map)
    step("Reading the sources")
    captures = _name_sources(read_saved(request.saved, root))
    choices = template.Choices(
        _sources(request, captures),
        list(dict.fromkeys(request.outputs or DEFAULT_OUTPUTS)),
        slurm_release(request.slurm_version),
        has_map=bool(files),
    )

    def cluster() -> Cluster:
        try:
            file = config_file.parse(template.cluster_yaml(choices).encode(), paths.config)
        except InputError as error:
            raise _outside(paths.config, error) from None
        return Cluster(WorkTree(root), paths, file)

    if not captures and not is_live(source := cluster().file.config.sources[0]):
        cure = f"Give them with --set KEY=VALUE, such as: {'; '.join(KINDS[source.kind].sample_settings.splitlines())}"
        raise InputError(Problem(f"a live {source.kind} source needs settings", cure))
    captures = captures or ask_sources(cluster(), next(filter(Path.is_dir, (root, *root.parents))))
    snapshots = snapshots_of(cluster(), captures)
    _require_topology(captures)
    try:
        maps = {} if request.node_name_map else cluster().read_side_files().instance_maps
        inventory = Inventory(paths.name, cluster().file.config, snapshots, names, instance_maps=maps)
        _note_contents(choices, list(name_instances(inventory)[0].snapshots.values()), names)
        _suit_outputs(choices, request)
        chosen = cluster()
        result = build(chosen, replace(inventory, config=chosen.file.config), snapshots)
    except InputError as error:
        raise _outside(paths.config, error) from None

    choices.example = next(((host.name, host.group) for host in result.inventory.lock.hosts if host.group), None)
    files[paths.config] = template.cluster_yaml(choices).encode()
    pending = changes.plan(WorkTree(root), files | shared_files.wanted(WorkTree(root)))
    pending.add(result.changes)
    findings = [each for capture in captures.values() for each in capture.findings] + result.findings
    return replace(result, changes=pending, findings=findings + _ghost_warning(result))


def _outside(config: str, error: InputError) -> InputError:
    """There is no cluster.yaml to point into yet."""
    return InputError(*(replace(each, file="", line=None) if each.file == config else each for each in error.problems))


def _require_topology(captures: dict[str, Capture]) -> None:
    if not any(any(capture.snapshot.identities()) for capture in captures.values()):
        said = [Problem(finding.message) for capture in captures.values() for finding in capture.findings[:10]]
        origin = next(iter(captures.values())).origin if len(captures) == 1 else ""
        raise InputError(Problem("it holds no topology: there is no host in it", file=origin), *said)


def _note_contents(choices: template.Choices, snapshots: list[Snapshot], names: dict[str, str]) -> None:
    hosts = {host for snapshot in snapshots for host in described_hosts(snapshot, names)}
    # Slurm knows a node by the name in the site's file, so that must not be cut.
    slurm_has_domains = any(homonyms(snapshot.hosts) for snapshot in snapshots if snapshot.topologies)
    choices.full_names = slurm_has_domains or any(len(full) > 1 for full in homonyms(hosts).values())
    choices.has_domains = any(facts.domain for snapshot in snapshots for facts in snapshot.hosts.values())
    choices.has_tree = any(snapshot.switches or snapshot.tree for snapshot in snapshots)
    topologies = (each for snapshot in snapshots for each in snapshot.topologies.values())
    choices.topologies = sorted(topologies, key=lambda each: each.position)


def _suit_outputs(choices: template.Choices, request: InitRequest) -> None:
    """A site's own Slurm file gets one of its format. Otherwise a tree, or blocks where only domains are known."""
    has_rings = any({"ring", "torus3d"} & each.definition.keys() for each in choices.topologies)
    if has_rings and choices.slurm_version == DEFAULT_SLURM_VERSION:
        choices.slurm_version = FIRST_WITH_RINGS  # the site could not load its file otherwise
    if request.outputs:
        return
    only_domains = choices.has_domains and not choices.has_tree and choices.slurm_version >= FIRST_WITH_BLOCKS
    slurm = ["slurm-yaml" if each.in_yaml else f"slurm-{each.kind}" for each in choices.topologies]
    slurm = slurm or ["slurm-block" if only_domains else "slurm-tree"]
    if slurm == ["slurm-block"] and choices.has_tree:
        slurm.append("slurm-tree")
    choices.outputs = [*dict.fromkeys(slurm), *(["node-labels"] if choices.has_tree or choices.has_domains else [])]


def _sources(request: InitRequest, captures: dict[str, Capture]) -> list[template.SourceChoice]:
    kinds = {name: capture.kind for name, capture in captures.items()}
    if not (request.source_kind or request.command or request.settings):
        return [template.SourceChoice(name, kind) for name, kind in kinds.items()]
    live_kind = request.source_kind or next(iter(kinds.values()))
    live = [name for name, kind in kinds.items() if kind == live_kind] or [KINDS[live_kind].default_name]
    command = shlex.split(request.command or "") or KINDS[live_kind].default_command
    if len(live) > 1:
        raise InputError(Problem("one command cannot scan several subnets", "Set each one's command in cluster.yaml."))
    if not command and not KINDS[live_kind].fetch:
        raise InputError(Problem(f"a live {live_kind} source needs a command", "Give it with --command."))
    chosen = {name: template.SourceChoice(name, kind) for name, kind in kinds.items()}
    chosen[live[0]] = template.SourceChoice(live[0], live_kind, command, request.settings)
    return list(chosen.values())


def _name_sources(captures: Sequence[tuple[str | None, Capture]]) -> dict[str, Capture]:
    """Each capture is a source of its own, unless it is per-host, or SOURCE=PATH gives several the same name."""
    refuse_overlap([capture for _, capture in captures if capture.snapshot.switches])
    taken = {name for name, _ in captures}
    sources: dict[str, list[Capture]] = {}
    for name, capture in captures:
        kind = KINDS[capture.kind]
        numbered = (kind.default_name + (f"-{number}" if number > 1 else "") for number in count(1))
        free = (each for each in numbered if each not in taken and (kind.update or each not in sources))
        parts = sources.setdefault(name or next(free), [])
        if parts and parts[0].kind != capture.kind:
            raise InputError(Problem(f"source {name} is given both {parts[0].kind} and {capture.kind} output"))
        parts.append(capture)
    return {name: join(parts) if parts[1:] else parts[0] for name, parts in sources.items()}


def _ghost_warning(result: Build) -> list[Finding]:
    config = result.inventory.config
    if not config.outputs.node_labels or any(source.kind == "kubernetes" for source in config.sources):
        return []
    cables = {host: len(guids) for host, guids in result.inventory.guids.adapters.items()}
    usual = median_high(cables.values() or [0])
    suspects = [host for host, number in cables.items() if 2 * number <= usual]
    hint = f" These have far fewer cables than most hosts: {hostlist.brief(suspects)}." if suspects else ""
    pattern = hostlist.compress(suspects) if 0 < len(suspects) <= 30 else "storage-*"
    message = (
        "node-labels has a manifest for every host. Applying one for a host that is no Kubernetes Node, such as a "
        f"storage or management server, would create that Node.{hint}\n"
        f"  Select the Nodes in {result.cluster.paths.config}, then run `topogitops compile`:\n"
        f"    kubernetes:\n      hosts:\n        exclude: [{json.dumps(pattern)}]"
    )
    return [Finding("ghost-node", message, tuple(sorted(suspects)))]
