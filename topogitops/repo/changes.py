"""The writes and removals that bring a repository to a wanted state."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from topogitops.repo.files import Files


@dataclass
class Changes:
    writes: dict[str, bytes] = field(default_factory=dict)
    removals: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.writes) + len(self.removals)

    def add(self, other: "Changes") -> None:
        self.writes |= other.writes
        self.removals += other.removals


def plan(files: Files, wanted: Mapping[str, bytes], owned: Iterable[str] = ()) -> Changes:
    """`owned` lists existing files that must go unless they are wanted."""
    removals = sorted(set(owned) - wanted.keys())
    changes = Changes({path: data for path, data in wanted.items() if not files.holds(path, data)}, removals)
    files.refuse_detours([*wanted, *removals], removals)
    return changes
