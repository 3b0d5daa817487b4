"""One run's hold on a repository, so that runs do not interleave and none sees half-written files."""

import fcntl
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from topogitops.model.errors import CheckError, InputError, Problem
from topogitops.repo import folders
from topogitops.repo.journal import Journal
from topogitops.repo.paths import find_git_dir

# Set for git while we commit. Its hooks may run topogitops, which must not wait for the run that started them.
HELD_VARIABLE = "TOPOGITOPS_HOLDS"

log = logging.getLogger("topogitops")


@dataclass(frozen=True)
class Session:
    root: Path
    journal: Journal
    recovered: list[str]  # files of an interrupted run that this one has put in place


def guarded_folder(root: Path) -> Path:
    # Topology repositories in one work tree share its branch and index, so they share the guard.
    return find_git_dir(root) or root


@contextmanager
def _holding(root: Path, mode: int) -> Iterator[None]:
    if not root.is_dir():
        raise InputError(Problem(f"there is no folder {root}"))
    folder = guarded_folder(root)
    if os.environ.get(HELD_VARIABLE) == str(folder):
        yield
        return
    with folders.locked(folder, mode, "topogitops run"):
        yield


@contextmanager
def holding(root: Path) -> Iterator[None]:
    """For a run that changes the remote rather than the work tree."""
    with _holding(root, fcntl.LOCK_EX):
        yield


@contextmanager
def reading(root: Path) -> Iterator[None]:
    with _holding(root, fcntl.LOCK_SH):
        if Journal(root).pending:
            cause = "an interrupted run left its writes unfinished"
            raise CheckError(Problem(cause, "Run `topogitops compile` to complete them."))
        yield


@contextmanager
def writing(root: Path) -> Iterator[Session]:
    with _holding(root, fcntl.LOCK_EX):
        journal, recovered = Journal(root), []
        if journal.pending:
            recovered = journal.complete()
            log.info("Completed the writes of an interrupted run.")
        yield Session(root, journal, recovered)
