"""A few lines on how the lock changed, for the terminal and the commit message."""

from collections import Counter
from collections.abc import Mapping

from topogitops.model import hostlist
from topogitops.model.lock import Host, Lock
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
    relabelled = {name for name in both if before.tiers(old[name]) != after.tiers(new[name])}
    # A pinned name or a new top tier changes labels, though no host has moved.
    moved = {name for name in relabelled if not _same_path(_path(before, old[name]), _path(after, new[name]))}
    changes = {
        "added": new.keys() - old.keys(),
        "renamed": set(renames),
        "moved": moved,
        "relabelled": relabelled - moved,
        "with another NVLink domain": {name for name in both if _nvlink(old[name]) != _nvlink(new[name])},
        "missing": {name for name in both if new[name].missing and not old[name].missing},
        "returned": {name for name in both if old[name].missing and not new[name].missing},
        "retired": (old.keys() - new.keys()) & tombstones,
        "dropped": old.keys() - new.keys() - tombstones,
    }
    return {what: sorted(names) for what, names in changes.items() if names}


def _path(lock: Lock, host: Host) -> list[str]:
    return [group.renamed_from or group.name for group in lock.ancestry(host.group)]


def _same_path(one: list[str], other: list[str]) -> bool:
    return bool(one and other) and one[: len(other)] == other[: len(one)]


def _nvlink(host: Host) -> tuple[object, ...]:
    return host.detached, host.domain, host.clique, host.sub_domain


def headline(changes: Mapping[str, list[str]]) -> str:
    return ", ".join(f"{counted(len(names), 'host')} {what}" for what, names in changes.items())


def details(changes: Mapping[str, list[str]], renames: Mapping[str, str]) -> list[str]:
    new_names = f" to {hostlist.brief(renames.values())}"
    return [
        f"{what}: {hostlist.brief(names)}{new_names if what == 'renamed' else ''}" for what, names in changes.items()
    ]
