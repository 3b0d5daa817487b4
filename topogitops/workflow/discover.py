"""The discover command: ask the sources or read their saved output, compile, and perhaps commit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from topogitops.model.errors import Problems
from topogitops.repo import session
from topogitops.repo.changes import Changes
from topogitops.repo.commits import check_can_commit
from topogitops.repo.files import WorkTree
from topogitops.workflow.build import Build
from topogitops.workflow.commit import commit_builds
from topogitops.workflow.gather import ask_sources, open_clusters, rediscover
from topogitops.workflow.guarding import GuardError, refusal_of

__all__ = ["Discovery", "ask_sources", "discover"]


@dataclass(frozen=True)
class Discovery:
    builds: list[Build]
    commit: str | None


def discover(
    root: Path, cluster: str | None, saved: Sequence[str], folder: Path, commit: bool, accepted: Collection[str] = ()
) -> Discovery:
    """Paths in `saved` are relative to `folder`. The repository is held throughout, so an older scan never wins."""
    with session.writing(root) as run:
        clusters = open_clusters(WorkTree(root), cluster)
        if commit:
            check_can_commit(root)
        problems = Problems()
        builds = rediscover(clusters, saved, folder, problems)
        problems.raise_any()
        if refused := [(each.diff, refusal) for each in builds if (refusal := refusal_of(each, accepted))]:
            raise GuardError(refused, accepted)
        pending = Changes()
        for each in builds:
            pending.add(each.changes)
        run.journal.apply(pending)
        return Discovery(builds, commit_builds(root, builds) if commit else None)
