"""The writes and removals that bring the work tree to a wanted state."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from topogitops.model.errors import InputError, Problem


@dataclass
class Changes:
    writes: dict[str, bytes] = field(default_factory=dict)
    removals: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.writes) + len(self.removals)

    def add(self, other: "Changes") -> None:
        self.writes |= other.writes
        self.removals += other.removals


def plan(root: Path, wanted: Mapping[str, bytes], owned: Iterable[str] = ()) -> Changes:
    """`owned` lists existing files that must go unless they are wanted."""
    removals = sorted(set(owned) - wanted.keys())
    changes = Changes({path: data for path, data in wanted.items() if not _holds(root / path, data)}, removals)
    refuse_detours(root, [*wanted, *removals], removals)
    return changes


def _holds(file: Path, data: bytes) -> bool:
    return file.is_file() and not file.is_symlink() and file.stat().st_size == len(data) and file.read_bytes() == data


def refuse_detours(root: Path, paths: Iterable[str], removals: Iterable[str] = ()) -> None:
    """No write may leave the repository through a link, or fail halfway because a file stands where a folder must."""
    folders = {str(folder) for path in paths for folder in PurePosixPath(path).parents[:-1]}
    for folder in sorted(folders):
        if (root / folder).is_symlink():
            cure = "Replace it with a folder: topogitops writes only inside the repository."
            raise InputError(Problem("this is a symbolic link", cure, folder))
        if (root / folder).is_file() and folder not in removals:
            raise InputError(Problem("this is a file, where topogitops needs a folder", "Move it away.", folder))
