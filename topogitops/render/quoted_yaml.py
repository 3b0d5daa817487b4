"""YAML with every string quoted.

kubectl and Slurm read unquoted `no`, `1e3` or `null` as other types, and each YAML library leaves some of them bare.
Slurm also dies on the aliases that libraries make, and they take seconds on a large cluster.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

Document = Mapping[str, object]

_PLAIN_KEY = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][A-Za-z0-9._/-]*")


def dump(value: Document | list[Document]) -> str:
    return "".join(_lines(value, ""))


@lru_cache(maxsize=4096)
def _key(key: str) -> str:
    return key if _PLAIN_KEY.fullmatch(key) else json.dumps(key)


@lru_cache(maxsize=4096)
def _string(text: str, indent: str) -> str:
    if text.endswith("\n"):  # a file's content, kept readable in a diff
        return "|\n" + "\n".join(f"{indent}  {line}" for line in text.splitlines())
    return json.dumps(text)


def _lines(value: object, indent: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            if isinstance(item, str):
                yield f"{indent}{_key(key)}: {_string(item, indent)}\n"
            elif item and isinstance(item, dict | list):
                yield f"{indent}{_key(key)}:\n"
                yield from _lines(item, indent + "  ")
            else:
                yield f"{indent}{_key(key)}: {json.dumps(item)}\n"
        return
    assert isinstance(value, list)
    for item in value:
        if item and isinstance(item, dict):
            yield f"{indent}- " + "".join(_lines(item, indent + "  ")).lstrip()
        else:
            yield f"{indent}- {json.dumps(item)}\n"
