"""Locks a folder, and makes its entries last."""

import fcntl
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

log = logging.getLogger("topogitops")


@contextmanager
def locked(folder: Path, mode: int, rival: str) -> Iterator[None]:
    """A lock on a folder needs no file, so it works in a read-only checkout and dies with its process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            log.info("Waiting for another %s to finish.", rival)
            fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)


def sync(folder: Path) -> None:
    with suppress(OSError):  # it may be gone, and some file systems cannot sync a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
