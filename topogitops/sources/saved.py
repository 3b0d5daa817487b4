"""What `--from` names: a file, a folder or standard input, perhaps with `SOURCE=` in front."""

import sys
from collections.abc import Sequence
from pathlib import Path

from topogitops.model.errors import InputError, Problem, Problems
from topogitops.model.names import FOLDER_NAME, natural_key
from topogitops.sources.registry import Capture, read_capture
from topogitops.sources.text import MAX_BYTES


def read_saved(arguments: Sequence[str], folder: Path) -> list[tuple[str | None, Capture]]:
    """Each capture, with the source that its argument names, if any."""
    captures = []
    problems = Problems()
    for argument in arguments:
        source, path = _split(argument, folder)
        if path == "-":
            with problems:
                captures.append((source, read_capture(sys.stdin.buffer.read(MAX_BYTES + 1), "standard input")))
            continue
        with problems:
            for name in _files(path, folder):
                with problems:
                    captures.append((source, read_capture(read_file(name, folder), name)))
    problems.raise_any()
    return captures


def _split(argument: str, folder: Path) -> tuple[str | None, str]:
    source, equals, path = argument.partition("=")
    if equals and FOLDER_NAME.fullmatch(source) and not (folder / argument).exists():
        return source, path
    return None, argument


def _files(name: str, folder: Path) -> list[str]:
    if not name:
        raise InputError(Problem("--from got an empty path", "Name a file, a folder, or - for standard input."))
    top = folder / name
    if not top.is_dir():
        return [name]
    inside = [path.relative_to(top) for path in top.rglob("*") if path.is_file()]
    visible = [str(name / path) for path in inside if not any(part.startswith(".") for part in path.parts)]
    if not visible:
        raise InputError(Problem("the folder holds no file", file=name))
    return sorted(visible, key=natural_key)


def read_file(name: str, folder: Path) -> bytes:
    try:
        with (folder / name).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        cure = "" if Path(name).is_absolute() else f"The path is relative to {folder}."
        raise InputError(Problem(f"cannot read it: {error.strerror}", cure, name)) from None
