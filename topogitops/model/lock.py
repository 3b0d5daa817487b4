"""The lock: where each host is, under names that last."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from pydantic import Field

from topogitops.model.base import Record
from topogitops.model.errors import KeyPath
from topogitops.model.names import GroupName, HostName, SourceName, folded, in_order

MAX_TIERS = 16


class Group(Record):
    """Switches that serve the same hosts, which schedulers see as one switch."""

    name: GroupName
    tier: int = Field(ge=0, lt=MAX_TIERS, description="0 is nearest the hosts.")
    parent: str | None = None
    uplinks: int = Field(default=0, ge=0, description="Cables to the tier above that the group is known to have.")
    declared: bool = Field(default=False, description="It comes from cluster.yaml.")
    renamed_from: GroupName | None = Field(default=None, description="The name that a pin replaces.")


class Host(Record):
    name: HostName
    group: str | None = Field(default=None, description="Its tier-0 group. Absent where no topology is known.")
    source: SourceName | None = Field(default=None, description="The source that saw it. Absent if only declared.")
    missing: bool = Field(default=False, description="Its source does not see it now. It keeps its place.")
    placed_by: Literal["source", "pin", "declaration"] = "source"
    source_group: str | None = Field(default=None, description="Where its source puts it, if cluster.yaml overrules.")
    shard: int = Field(default=0, ge=0, description="The folder of Kubernetes manifests that it stays in.")


class Tombstone(Record):
    """A host that no longer has a place, and whose labels must be cleared."""

    name: HostName
    shard: int = Field(default=0, ge=0)


class Lock(Record):
    """Each host's place, as decided from the snapshots, cluster.yaml and the previous lock."""

    format_version: Literal[1]
    groups: list[Group]
    hosts: list[Host]
    selection: str | None = Field(default=None, description="A digest of the adapter and switch patterns in force.")
    tombstones: list[Tombstone]

    @cached_property
    def group_named(self) -> dict[str, Group]:
        return {group.name: group for group in self.groups}

    @cached_property
    def host_named(self) -> dict[str, Host]:
        return {host.name: host for host in self.hosts}

    def ancestry(self, name: str | None) -> Iterator[Group]:
        while name is not None:
            yield self.group_named[name]
            name = self.group_named[name].parent

    def tiers(self, host: Host) -> list[str]:
        """Nearest first. A group stands in for tiers that its parent skips, so a tier means one thing everywhere."""
        tiers: list[str] = []
        for group in self.ancestry(host.group):
            tiers += tiers[-1:] * (group.tier - len(tiers))
            tiers.append(group.name)
        return tiers

    def members(self, hosts: Iterable[Host]) -> dict[str, list[str]]:
        """Each group above these hosts, top tier first, with its hosts (tier 0) or its groups."""
        members: defaultdict[str, set[str]] = defaultdict(set)
        for host in hosts:
            if host.group:
                members[host.group].add(host.name)
        for leaf in list(members):
            for group in self.ancestry(leaf):
                if group.parent:
                    members[group.parent].add(group.name)
        top_first = sorted(in_order(members), key=lambda name: -self.group_named[name].tier)
        return {name: in_order(members[name]) for name in top_first}

    def violations(self) -> Iterator[tuple[KeyPath, str]]:
        """What a hand edit or a bad merge broke."""
        names = Counter(folded(group.name) for group in self.groups)
        first_names = Counter(group.renamed_from or group.name for group in self.groups)
        for index, group in enumerate(self.groups):
            parent = self.group_named.get(group.parent or "")
            if names[folded(group.name)] > 1 or first_names[group.renamed_from or group.name] > 1:
                yield ("groups", index), f"group {group.name} is listed twice"
            elif group.parent is not None and parent is None:
                yield ("groups", index), f"the parent of {group.name}, '{group.parent}', is not a group"
            elif parent and (
                parent.tier <= group.tier or (parent.tier > group.tier + 1 and not _by_hand(group, parent))
            ):
                yield ("groups", index), f"the parent of {group.name}, {parent.name}, is not in the tier above it"
        listed = Counter(host.name for host in self.hosts)
        for index, host in enumerate(self.hosts):
            if listed[host.name] > 1:
                yield ("hosts", index), f"host {host.name} is listed twice"
            for name in (host.group, host.source_group):
                if name is not None and (name not in self.group_named or self.group_named[name].tier):
                    yield ("hosts", index), f"host {host.name} is in '{name}', which is not a tier-0 group"
            seen_in = self.group_named.get(host.source_group or host.group or "")
            if host.source and (host.group is None or (seen_in and seen_in.declared)):
                yield ("hosts", index), f"host {host.name} has a source but is in no discovered group"
        listed = Counter([host.name for host in self.hosts if host.group] + [each.name for each in self.tombstones])
        for index, tombstone in enumerate(self.tombstones):
            if listed[tombstone.name] > 1:
                yield ("tombstones", index), f"{tombstone.name} has a tombstone and is listed elsewhere too"


def _by_hand(group: Group, parent: Group) -> bool:
    return group.declared or parent.declared


EMPTY_LOCK = Lock(format_version=1, groups=[], hosts=[], tombstones=[])
