"""The folder and the cluster that a command works on."""

from dataclasses import dataclass
from pathlib import Path

import click


@dataclass
class Scope:
    folder: Path
    cluster: str | None = None

    @property
    def root(self) -> Path:
        from topogitops.repo.paths import find_root

        return find_root(self.folder) if self.folder.is_dir() else self.folder


def scope_of(context: click.Context) -> Scope:
    scope: Scope = context.meta.setdefault("topogitops.scope", Scope(Path.cwd()))
    return scope
