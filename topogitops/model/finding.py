"""Something worth an operator's attention that does not stop a command."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    hosts: tuple[str, ...] = ()
