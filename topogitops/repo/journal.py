"""All-or-nothing writes.

New contents are staged outside the work tree. Renaming the manifest into place decides the matter: before it
nothing has changed, and after it any run can finish the job, as every step may be repeated.
"""

import errno
import hashlib
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path, PurePosixPath

from topogitops.model.errors import InputError, Problem
from topogitops.repo import folders
from topogitops.repo.changes import Changes
from topogitops.repo.files import WorkTree
from topogitops.repo.paths import find_git_dir


class Journal:
    def __init__(self, root: Path) -> None:
        self.root = root
        if git_dir := find_git_dir(root):
            # By its place in the work tree, so that the journal is still found after the checkout is moved.
            top = next(folder for folder in (root, *root.parents) if (folder / ".git").exists())
            home, key = git_dir, root.relative_to(top)
        else:
            home, key = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"), root
        self.folder = home / "topogitops" / f"journal-{hashlib.sha256(os.fsencode(key)).hexdigest()[:16]}"
        self._manifest = self.folder / "manifest.json"

    @property
    def pending(self) -> bool:
        return os.access(self._manifest, os.F_OK)

    def apply(self, changes: Changes) -> None:
        if not changes:
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        try:
            self.folder.mkdir(parents=True)
            for number, data in enumerate(changes.writes.values()):
                _write(self.folder / str(number), data)
            draft = self.folder / "manifest.draft"
            _write(draft, json.dumps({"writes": list(changes.writes), "removals": changes.removals}).encode())
            folders.sync(self.folder)
        except OSError as error:
            shutil.rmtree(self.folder, ignore_errors=True)
            raise InputError(
                Problem(f"cannot write to {self.folder}: {error.strerror}", "No file was changed.")
            ) from None
        draft.replace(self._manifest)
        folders.sync(self.folder)
        self.complete()

    def complete(self) -> list[str]:
        """Finishes the pending changes, and lists the files that they write."""
        manifest = json.loads(self._manifest.read_bytes())
        writes: list[str] = manifest["writes"]
        removals: list[str] = manifest["removals"]
        WorkTree(self.root).refuse_detours(writes + removals, removals)
        try:
            for path in removals:
                self._remove(path)
            for number, path in enumerate(writes):
                if (staged := self.folder / str(number)).exists():
                    _move(staged, self.root / path)
            for folder in {folder for path in writes + removals for folder in PurePosixPath(path).parents}:
                folders.sync(self.root / folder)
        except OSError as error:
            cure = "Mend that, then run `topogitops compile` to finish the writes."
            raise InputError(
                Problem(f"cannot write {error.filename2 or error.filename}: {error.strerror}", cure)
            ) from None
        self._manifest.unlink()
        shutil.rmtree(self.folder)
        return writes

    def _remove(self, path: str) -> None:
        file = self.root / path
        if file.is_symlink() or file.is_file():
            file.unlink()
        with suppress(OSError):  # stops at the first folder that is not empty
            for folder in PurePosixPath(path).parents[:-1]:
                with suppress(FileNotFoundError):
                    (self.root / folder).rmdir()


def _write(file: Path, data: bytes) -> None:
    file.unlink(missing_ok=True)
    with file.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _move(staged: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        staged.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # The git folder is on another file system. A fixed name lets the next run reuse a killed run's copy.
        copy = target.with_name(f".{target.name}.partial")
        _write(copy, staged.read_bytes())
        copy.replace(target)
