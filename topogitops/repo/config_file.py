"""Reads cluster.yaml, and remembers which line each setting is on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from topogitops.model.config import ClusterConfig
from topogitops.model.errors import InputError, KeyPath, Problem, Problems, TopogitopsError
from topogitops.repo.documents import refuse_conflict
from topogitops.repo.validation import explain, refuse_newer
from topogitops.sources.text import decode

# Aliases can make a small file stand for an endless one.
_MAX_VALUES, _MAX_DEPTH = 1_000_000, 20


@dataclass(frozen=True)
class ConfigFile:
    path: str
    text: str
    config: ClusterConfig
    lines: dict[KeyPath, int]

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Gives a file and line to problems that name a setting."""
        try:
            yield
        except TopogitopsError as error:
            located = (
                each if each.setting is None else replace(each, file=self.path, line=line_of(self.lines, each.setting))
                for each in error.problems
            )
            raise type(error)(*located) from None


def line_of(lines: dict[KeyPath, int], path: KeyPath) -> int | None:
    return next((lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in lines), None)


def parse(data: bytes, path: str) -> ConfigFile:
    text = decode(data, path)
    refuse_conflict(text.encode(), path, "Resolve the conflict by hand.")
    reader = _Reader(path)
    values = reader.read(_compose(text, path), ())
    if isinstance(values, dict):
        refuse_newer(values.get("formatVersion"), path, reader.lines.get(("formatVersion",)))
    try:
        config = ClusterConfig.model_validate(values, by_name=False)
    except ValidationError as error:
        found = explain(error, ClusterConfig, path, lambda at: line_of(reader.lines, at))
        raise InputError(*reader.problems.found, *found) from None
    reader.problems.raise_any()
    return ConfigFile(path, text, config, reader.lines)


def _compose(text: str, path: str) -> Node:
    try:
        node: Node | None = YAML(typ="safe", pure=True).compose(text)
    except MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed lines later, so say where it began too.
        began = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        cure = 'Indent with spaces, and quote values that start with * or hold brackets, as in ["gpu[01-04]"].'
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(Problem(f"not valid YAML: {error.problem}{began}", cure, path, line)) from None
    except (YAMLError, RecursionError, AssertionError, ValueError) as error:
        raise InputError(Problem(f"not valid YAML: {str(error).splitlines()[0]}", file=path)) from None
    if node is None:
        raise InputError(Problem("the file is empty", "Restore it from git.", path))
    return node


class _Reader:
    """Keeps each scalar as typed, for the model to convert. YAML's own typing would change names like 0123 or 1e3."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.lines: dict[KeyPath, int] = {}
        self.problems = Problems()
        self._values = 0

    def read(self, node: Node, at: KeyPath, depth: int = 0) -> object:
        self._values += 1
        if self._values > _MAX_VALUES or depth > _MAX_DEPTH:
            raise InputError(Problem("too many or too deeply nested values", file=self.path, line=self._line(node)))
        self.lines.setdefault(at, self._line(node))
        if isinstance(node, SequenceNode):
            return [self.read(item, (*at, index), depth + 1) for index, item in enumerate(node.value)]
        if isinstance(node, MappingNode):
            return self._read_mapping(node, at, depth + 1)
        return None if str(node.tag).endswith(":null") else node.value

    def _read_mapping(self, node: MappingNode, at: KeyPath, depth: int) -> dict[str, object]:
        inherited: dict[str, object] = {}
        own: dict[str, object] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                self.problems.add(Problem("a key must be plain text", file=self.path, line=self._line(key)))
            elif str(key.tag).endswith(":merge") and isinstance(value, MappingNode):
                inherited |= cast(dict[str, object], self.read(value, at, depth))
            elif key.value in own:
                cause = f"'{key.value}' is set twice, first on line {self.lines[*at, key.value]}"
                self.problems.add(Problem(cause, "Join the two.", self.path, self._line(key)))
            else:
                self.lines[*at, key.value] = self._line(key)
                own[key.value] = self.read(value, (*at, key.value), depth)
        return inherited | own

    @staticmethod
    def _line(node: Node) -> int:
        return int(node.start_mark.line) + 1
