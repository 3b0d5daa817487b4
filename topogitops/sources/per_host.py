"""Finds which host each line of per-host output is from: by a pdsh or clush prefix, or by the file's name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from topogitops.model import hostlist
from topogitops.model.names import HOST_NAME
from topogitops.sources.capture import Text

_HOSTS = r"[A-Za-z0-9\[][\w.,\[\]-]*"
_PREFIX = re.compile(rf"(?:pdsh@\S+: |clush: )?({_HOSTS}):(?:\s+|$)")
# `clush -b` and `dshbak` put the hosts between two rules, above what they all printed.
_RULE = re.compile(r"-{10,}")
_HEADING = re.compile(rf"({_HOSTS})(?: \(\d+\))?")
_EXTENSIONS = re.compile(r"(\.(csv|txt|out|log))?(\.gz)?$", re.I)


class Line(NamedTuple):
    number: int
    hosts: list[str] | None  # None where neither a prefix nor a heading names them
    text: str


def host_of_file(text: Text) -> str | None:
    stem = _EXTENSIONS.sub("", text.file_name or "", count=1)
    return stem if HOST_NAME.fullmatch(stem) else None


def lines(text: Text) -> Iterator[Line]:
    rows = [row.strip() for row in text.content.split("\n")]
    heading = None
    for index, row in enumerate(rows):
        around = rows[index - 1 : index + 2 : 2] if index else []
        if len(around) == 2 and all(map(_RULE.fullmatch, around)) and (named := _HEADING.fullmatch(row)):
            heading = _expand(named[1])
        elif heading is None and (prefix := _PREFIX.match(row)):
            yield Line(index + 1, _expand(prefix[1]), row[prefix.end() :])
        elif row and not _RULE.fullmatch(row):
            yield Line(index + 1, heading, row)


def _expand(text: str) -> list[str]:
    with suppress(ValueError):
        return [name for name in hostlist.expand(text) if HOST_NAME.fullmatch(name)]
    return []
