"""Levels: the tiers and the NVLink domains under one set of names, as Kubernetes schedulers see them."""

from topogitops.model.lock import MAX_TIERS, DomainBy, Host, Lock

TIERS = tuple(f"tier-{tier}" for tier in range(MAX_TIERS))
DOMAIN, SUB_DOMAIN, HOST = "domain", "sub-domain", "host"
LEVELS = (*TIERS, DOMAIN, SUB_DOMAIN, HOST)


def place(lock: Lock, host: Host, by: DomainBy) -> dict[str, str]:
    """The host's value at each level that it has, but for the host level."""
    values = dict(zip(TIERS, lock.tiers(host), strict=False))
    if domain := host.domain_by(by):
        values[DOMAIN] = domain
        if host.sub_domain:
            values[SUB_DOMAIN] = host.sub_domain
    return values


def straddlers(places: list[dict[str, str]], wide: str, narrow: str) -> dict[str, set[str]]:
    """Values of the narrow level that lie under several values of the wide one. None means that the levels nest."""
    above: dict[str, set[str]] = {}
    for values in places:
        if wide in values and narrow in values:
            above.setdefault(values[narrow], set()).add(values[wide])
    return {value: parents for value, parents in above.items() if len(parents) > 1}
