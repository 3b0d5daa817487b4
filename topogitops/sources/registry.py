"""The kinds of source, and how saved output finds its reader."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from topogitops.model.errors import ExternalError, InputError, Problem
from topogitops.model.finding import Finding
from topogitops.model.snapshot import Snapshot
from topogitops.model.source_options import Source
from topogitops.sources import command, ibnetdiscover
from topogitops.sources.text import decode


@dataclass(frozen=True)
class SourceKind:
    recognises: Callable[[str], bool]
    parse: Callable[[str, str], Snapshot]
    default_name: str
    default_command: tuple[str, ...]


KINDS = {
    "ibnetdiscover": SourceKind(ibnetdiscover.recognises, ibnetdiscover.parse, "ib", ("ibnetdiscover",)),
}

# Files that people bring by mistake, so that the refusal can say what they are.
_LOOKALIKES = {
    "`ibnetdiscover -p` output": r"^\s*(SW|CA) +\d+ +\d+ 0x[0-9a-f]+ ",
    "iblinkinfo output": r"\] ==\(",
    "an ibsim net file": r'^\s*(Switch|Hca)\s+\d+\s+"[^"\n]+"\s*$',
    "a Slurm topology file": r"^\s*(SwitchName|BlockName)=",
    "a node-name-map": r'^\s*0x[0-9a-f]+\s+"',
    "JSON": r'\A\s*(\{|\[\s*[{"])',
    "XML": r"\A\s*<",
}


@dataclass(frozen=True)
class Capture:
    origin: str
    kind: str
    snapshot: Snapshot


def read_capture(data: bytes, origin: str) -> Capture:
    text = decode(data, origin)
    if not text or text.isspace():
        raise InputError(Problem("it is empty", "Capture again: ibnetdiscover > capture.txt", origin))
    for name, kind in KINDS.items():
        if kind.recognises(text):
            return Capture(origin, name, kind.parse(text, origin))
    head = text[:100_000]
    guess = next((what for what, sign in _LOOKALIKES.items() if re.search(sign, head, re.M | re.I)), None)
    found = f"it looks like {guess}" if guess else f"it starts with {text.strip().splitlines()[0][:80]!r}"
    cure = "Give the whole output of plain `ibnetdiscover`, which has Switch and Ca records."
    raise InputError(Problem(f"not in a format that topogitops reads: {found}", cure, origin))


def ask(source: Source, folder: Path) -> tuple[Capture, list[Finding]]:
    """Runs the source's command. Nothing else in topogitops runs what cluster.yaml names."""
    output, complaints = command.run(source.command, source.timeout, folder)
    try:
        capture = read_capture(output, f"output of `{command.display(source.command)}`")
    except InputError as error:
        said = [Problem(f"the command also said: {complaints}")] if complaints else []
        raise ExternalError(*error.problems, *said) from None
    return capture, [Finding("source-stderr", f"source {source.name} said: {complaints}")] if complaints else []
