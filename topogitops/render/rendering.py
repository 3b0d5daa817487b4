"""What a renderer gives back."""

from collections.abc import Collection
from dataclasses import dataclass, field

from topogitops.model import hostlist
from topogitops.model.errors import InputError, Problem
from topogitops.model.finding import Finding
from topogitops.model.names import in_order


@dataclass(frozen=True)
class Rendering:
    files: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def banner(cluster: str) -> str:
    return f"# Compiled by topogitops from inventories/{cluster}. Edit cluster.yaml there, not this file.\n"


def hosts_finding(code: str, hosts: Collection[str], message: str) -> list[Finding]:
    """One finding about these hosts, or none if there are none."""
    return [Finding(code, f"{hostlist.brief(hosts)}: {message}", tuple(in_order(hosts)))] if hosts else []


def no_host_selected(kind: str) -> InputError:
    cure = "Widen the `hosts` patterns, or remove the output."
    return InputError(Problem(f"{kind} selects no host that has a place", cure, setting=("outputs", kind, "hosts")))
