"""The discover command: ask the sources or read their saved output, compile, and perhaps commit."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from topogitops.model.errors import ExternalError, InputError, Problem, Problems
from topogitops.repo import session
from topogitops.repo.changes import Changes
from topogitops.repo.cluster import Cluster
from topogitops.repo.files import WorkTree
from topogitops.repo.git import check_can_commit
from topogitops.repo.paths import select_clusters
from topogitops.sources import command, registry
from topogitops.sources.capture import Capture
from topogitops.sources.saved import read_saved
from topogitops.workflow.build import Build, build
from topogitops.workflow.commit import commit_builds
from topogitops.workflow.routing import route

log = logging.getLogger("topogitops")


@dataclass(frozen=True)
class Discovery:
    builds: list[Build]
    commit: str | None


def discover(root: Path, cluster_name: str | None, saved: Sequence[str], folder: Path, commit: bool) -> Discovery:
    """Paths in `saved` are relative to `folder`. The repository is held throughout, so an older scan never wins."""
    with session.writing(root) as run:
        clusters, problems = [], Problems()
        for name in select_clusters(WorkTree(root), cluster_name):
            with problems:
                clusters.append(Cluster.open(WorkTree(root), name))
        problems.raise_any()
        if commit:
            check_can_commit(root)

        builds = _build_from_saved(clusters, saved, folder) if saved else _build_from_live(clusters)
        pending = Changes()
        for each in builds:
            pending.add(each.changes)
        run.journal.apply(pending)
        return Discovery(builds, commit_builds(root, builds) if commit else None)


def _build_from_saved(clusters: list[Cluster], saved: Sequence[str], folder: Path) -> list[Build]:
    routed = route(read_saved(saved, folder), clusters)
    builds, problems = [], Problems()
    for cluster in clusters:
        if fresh := {source: capture for (name, source), capture in routed.items() if name == cluster.name}:
            with problems:
                builds.append(_build(cluster, fresh))
    problems.raise_any()
    return builds


def _build_from_live(clusters: list[Cluster]) -> list[Build]:
    if not any(registry.is_live(source) for cluster in clusters for source in cluster.file.config.sources):
        cure = "Give a capture with --from PATH, or set the source's `command`, such as [sudo, ibnetdiscover]."
        with clusters[0].file.locating():
            raise InputError(Problem("no source has a command to run", cure, setting=("sources",)))
    builds, problems = [], Problems()
    for cluster in clusters:
        with problems:
            builds.append(_build(cluster, ask_sources(cluster, cluster.files.root)))
    problems.raise_any()
    return builds


def _build(cluster: Cluster, fresh: dict[str, Capture]) -> Build:
    result = build(cluster, cluster.load({source: capture.snapshot for source, capture in fresh.items()}), fresh)
    return replace(result, findings=[each for capture in fresh.values() for each in capture.findings] + result.findings)


def ask_sources(cluster: Cluster, folder: Path) -> dict[str, Capture]:
    captures, problems = {}, Problems()
    for source in cluster.file.config.sources:
        if not registry.is_live(source):
            log.info("%s: source %s has no command, so it keeps its snapshot.", cluster.name, source.name)
            continue
        log.info("%s: asking %s", cluster.name, command.display(source.command) or source.kind)
        with problems:
            try:
                captures[source.name] = registry.ask(source, folder)
            except ExternalError as error:
                named = (replace(each, cause=f"source {source.name}: {each.cause}") for each in error.problems)
                raise ExternalError(*named) from None
    problems.raise_any()
    return captures
