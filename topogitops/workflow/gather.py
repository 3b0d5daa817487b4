"""Gets each cluster's fresh captures, live or saved, and builds the cluster from them."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from topogitops.model.errors import ExternalError, InputError, Problem, Problems
from topogitops.model.snapshot import Snapshot
from topogitops.repo.cluster import Cluster
from topogitops.repo.files import Files
from topogitops.repo.paths import select_clusters
from topogitops.sources import command, registry
from topogitops.sources.capture import Capture
from topogitops.sources.cloud.kinds import narrow
from topogitops.sources.saved import read_saved
from topogitops.workflow.build import Build, build
from topogitops.workflow.routing import route

log = logging.getLogger("topogitops")


def open_clusters(files: Files, name: str | None) -> list[Cluster]:
    clusters, problems = [], Problems()
    for each in select_clusters(files, name):
        with problems:
            clusters.append(Cluster.open(files, each))
    problems.raise_any()
    return clusters


def rediscover(clusters: list[Cluster], saved: Sequence[str], folder: Path, problems: Problems) -> list[Build]:
    """Paths in `saved` are relative to `folder`. With none, the sources are asked. A cluster that fails is left out."""
    routed = route(read_saved(saved, folder), clusters) if saved else {}
    if not saved and not any(registry.is_live(source) for each in clusters for source in each.file.config.sources):
        cure = "Give a capture with --from PATH, or set the source's `command`, such as [sudo, ibnetdiscover]."
        with clusters[0].file.locating():
            raise InputError(Problem("no source has a command to run", cure, setting=("sources",)))
    builds = []
    for cluster in clusters:
        with problems:
            if not saved:
                builds.append(_build(cluster, ask_sources(cluster, cluster.files.root)))
            elif fresh := {source: capture for (name, source), capture in routed.items() if name == cluster.name}:
                builds.append(_build(cluster, fresh))
    return builds


def snapshots_of(cluster: Cluster, captures: dict[str, Capture]) -> dict[str, Snapshot]:
    sources = {source.name: source for source in cluster.file.config.sources}
    return {name: narrow(sources[name], capture.snapshot) for name, capture in captures.items()}


def _build(cluster: Cluster, fresh: dict[str, Capture]) -> Build:
    result = build(cluster, cluster.load(snapshots_of(cluster, fresh)), fresh)
    stored = {name: each for name, each in result.before.snapshots.items() if name not in fresh}
    for source in fresh:
        with suppress(InputError):  # a damaged snapshot is mended by this very run
            if snapshot := cluster.read_snapshot(source):
                stored[source] = snapshot
    findings = [each for capture in fresh.values() for each in capture.findings] + result.findings
    return replace(result, before=replace(result.before, snapshots=stored), findings=findings)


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
