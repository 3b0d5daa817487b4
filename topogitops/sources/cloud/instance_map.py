"""The file that names instances' hosts: `INSTANCE HOST` lines, with any usual separator."""

import re

from topogitops.model.errors import InputError, Problem, Problems
from topogitops.model.names import HOST_NAME
from topogitops.sources.text import decode

_SEPARATOR = re.compile(r"""(?:[\s,;="']|:(?=[\s"']))+""")
_INSTANCE_HEADING = re.compile(r"(instance|server)?[ _-]?id|instance", re.I)
_HOST_HEADING = re.compile(r"(host|node)?[ _-]?name|host|node", re.I)
_CLOUD_ID = re.compile(r"i-[0-9a-f]{8,17}|ocid1\..+|computeinstance-\w+|[0-9]{15,20}|[0-9a-f]{32}|[0-9a-f-]{36}")


def parse(data: bytes, origin: str) -> dict[str, str]:
    """Host names by instance ID. The host may come first where a header, or the ID's form, says so."""
    names: dict[str, str] = {}
    problems, host_first = Problems(), False
    for number, line in enumerate(decode(data, origin).split("\n"), start=1):
        text = line.partition("#")[0]
        cells = [
            cell for cell in _SEPARATOR.split(re.sub(r"(?i)\b(instance|host|node) (id|name)\b", r"\1\2", text)) if cell
        ]
        if len(cells) == 2 and not names and any(map(_INSTANCE_HEADING.fullmatch, cells)):
            host_first = _HOST_HEADING.fullmatch(cells[0]) is not None
        elif len(cells) == 2:
            swapped = host_first or (_CLOUD_ID.fullmatch(cells[1]) and not _CLOUD_ID.fullmatch(cells[0]))
            instance, host = reversed(cells) if swapped else cells
            if host == "None":  # what the AWS command line prints for an instance without the tag
                continue
            if not HOST_NAME.fullmatch(host):
                problems.add(Problem(f"'{host[:80]}' is not a host name", file=origin, line=number))
            elif names.setdefault(instance, host) != host:
                cause = f"{instance} is named both {names[instance]} and {host}"
                problems.add(Problem(cause, "Keep one of the two lines.", origin, number))
        elif cells:
            cure = "Write it as: i-0123456789abcdef0 gpu001. A comment starts with #."
            problems.add(Problem(f"not an instance and its host: {line.strip()[:80]!r}", cure, origin, number))
        if len(problems.found) >= 20:
            raise InputError(*problems.found)
    problems.raise_any()
    return names
