"""A few lines on how the lock changed, for the terminal and the commit message."""

from collections import Counter
from collections.abc import Mapping

from topogitops.model import hostlist
from topogitops.model.lock import Lock
from topogitops.model.names import counted


def shape(lock: Lock) -> str:
    """Such as '512 hosts in 16 groups, then 4, then 1'."""
    per_tier = Counter(lock.group_named[name].tier for name in lock.members(lock.hosts))
    first, *others = [per_tier[tier] for tier in sorted(per_tier)] or [0]
    missing = sum(host.missing for host in lock.hosts)
    hosts = counted(len(lock.hosts), "host") + (f" ({missing:,} missing)" if missing else "")
    return f"{hosts} in {counted(first, 'group')}" + "".join(f", then {count:,}" for count in others)


def host_changes(before: Lock, after: Lock, renames: Mapping[str, str]) -> dict[str, list[str]]:
    """Host names by what happened to them."""
    old = {renames.get(name, name): host for name, host in before.host_named.items()}
    new = after.host_named
    both = old.keys() & new.keys()
    tombstones = {each.name for each in after.tombstones}
    changes = {
        "added": new.keys() - old.keys(),
        "renamed": set(renames.values()),
        "moved": {name for name in both if before.tiers(old[name]) != after.tiers(new[name])},
        "missing": {name for name in both if new[name].missing and not old[name].missing},
        "returned": {name for name in both if old[name].missing and not new[name].missing},
        "retired": (old.keys() - new.keys()) & tombstones,
        "dropped": old.keys() - new.keys() - tombstones,
    }
    return {what: sorted(names) for what, names in changes.items() if names}


def headline(changes: Mapping[str, list[str]]) -> str:
    return ", ".join(f"{counted(len(names), 'host')} {what}" for what, names in changes.items())


def details(changes: Mapping[str, list[str]]) -> list[str]:
    return [f"{what}: {hostlist.brief(names)}" for what, names in changes.items()]
