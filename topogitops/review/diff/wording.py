"""Phrases that the messages share."""

from collections.abc import Collection, Iterable

from topogitops.model import hostlist
from topogitops.model.change import Change, Risk
from topogitops.model.names import counted, in_order


def subject(hosts: Collection[str]) -> str:
    """'gpu01', or '3 hosts (gpu[01-03])'."""
    return next(iter(hosts)) if len(hosts) == 1 else f"{counted(len(hosts), 'host')} ({hostlist.brief(hosts)})"


def about(kind: str, hosts: Iterable[str], predicate: str, risk: Risk = "none") -> list[Change]:
    """One change that says the same of all these hosts, or none if there are none."""
    names = in_order(hosts)
    return [Change(kind, f"{subject(names)} {predicate}", tuple(names), risk=risk)] if names else []
