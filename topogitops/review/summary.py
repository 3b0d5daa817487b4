"""A cluster's shape in one phrase."""

from collections import Counter

from topogitops.model.lock import Lock
from topogitops.model.names import counted


def shape(lock: Lock) -> str:
    """Such as '512 hosts in 16 groups, then 4, then 1'."""
    per_tier = Counter(lock.group_named[name].tier for name in lock.members(lock.hosts))
    first, *others = [per_tier[tier] for tier in sorted(per_tier)] or [0]
    missing = sum(host.missing for host in lock.hosts)
    hosts = counted(len(lock.hosts), "host") + (f" ({missing:,} missing)" if missing else "")
    return f"{hosts} in {counted(first, 'group')}" + "".join(f", then {count:,}" for count in others)
