"""One file or answer, read."""

from dataclasses import dataclass, field

from topogitops.model.finding import Finding
from topogitops.model.snapshot import Snapshot


@dataclass(frozen=True)
class Text:
    content: str
    origin: str  # for messages
    file_name: str | None = None


@dataclass(frozen=True)
class Reading:
    snapshot: Snapshot
    findings: list[Finding] = field(default_factory=list)
    published: dict[str, str] = field(default_factory=dict)  # what `collect` printed, by the host that it came with


@dataclass(frozen=True)
class Capture:
    origin: str
    kind: str
    snapshot: Snapshot
    findings: list[Finding]
    published: dict[str, str] = field(default_factory=dict)
