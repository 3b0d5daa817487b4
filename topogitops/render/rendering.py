"""What a renderer gives back."""

from dataclasses import dataclass, field

from topogitops.model.finding import Finding


@dataclass(frozen=True)
class Rendering:
    files: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def banner(cluster: str) -> str:
    return f"# Compiled by topogitops from inventories/{cluster}. Edit cluster.yaml there, not this file.\n"
