"""The steps from an inventory to its next lock."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass, replace

from topogitops.model import hostlist
from topogitops.model.config import ClusterConfig
from topogitops.model.finding import Finding
from topogitops.model.guids import KnownGuids
from topogitops.model.inventory import Inventory
from topogitops.model.lock import Lock, Tombstone
from topogitops.model.names import counted, in_order, natural_key
from topogitops.resolve.continuity import Follower
from topogitops.resolve.evidence import Cable, Evidence, gather
from topogitops.resolve.fabrics import Fabric, scheduling_fabrics
from topogitops.resolve.identity import attribute_unnamed, find_renames, remember
from topogitops.resolve.intent import Overlay, groups_mentioned, names_given
from topogitops.resolve.layout import Layout
from topogitops.resolve.shards import assign_shards
from topogitops.resolve.tiers import observe

_MAX_PASSES = 6


@dataclass(frozen=True)
class Resolution:
    lock: Lock
    guids: KnownGuids
    findings: list[Finding]
    renames: dict[str, str]


def resolve(inventory: Inventory) -> Resolution:
    """The lock is its own input, so this repeats until a pass changes nothing. Resolving twice then equals once."""
    evidence = gather(inventory)
    result = Resolution(inventory.lock, inventory.guids, [], {})
    for _ in range(_MAX_PASSES):
        before, result = result, _one_pass(inventory.config, evidence, result.lock, result.guids)
        result = replace(result, renames=before.renames | result.renames)
        if (result.lock, result.guids) == (before.lock, before.guids):
            break
    return result


def _one_pass(config: ClusterConfig, evidence: Evidence, previous: Lock, guids: KnownGuids) -> Resolution:
    layout = Layout.under(previous, guids)
    deselected = _drop_deselected(layout, config, evidence, previous)
    renames = find_renames(evidence, layout.adapters)
    for old, new in renames.items():
        layout.hosts[new], layout.adapters[new] = layout.hosts.pop(old), layout.adapters.pop(old)

    cables, strangers = attribute_unnamed(evidence, layout.adapters)
    known = {host: (place.source, len(layout.adapters[host])) for host, place in layout.hosts.items()}
    fabrics = scheduling_fabrics(evidence, cables, [source.name for source in config.sources], known)
    _update_hosts(layout, fabrics, evidence.left_out.union(guid for seen in cables.values() for guid, _ in seen))

    roles = layout.roles()
    follower = Follower(layout, evidence, names_given(config))
    follower.follow([observe(fabric, evidence.links, roles) for fabric in fabrics])
    layout.keep_groups(groups_mentioned(config))

    # A deselected host gets no tombstone: most are left out because they are no Node, and one would create it.
    had_labels = {host.name for host in previous.hosts if host.group}.union(each.name for each in previous.tombstones)
    had_labels = {host for host in had_labels - deselected if config.hosts.keeps_host(host)}
    overlay = Overlay(layout, config, retired=had_labels)
    return Resolution(
        _as_lock(overlay, had_labels, previous),
        KnownGuids(layout.adapters, {name: switches for name, switches in layout.switches.items() if switches}),
        _findings(follower, strangers) + overlay.findings,
        renames,
    )


def _selection_digest(config: ClusterConfig) -> str | None:
    patterns = [
        [
            source.name,
            source.adapters.include,
            source.adapters.exclude,
            source.switches.include,
            source.switches.exclude,
        ]
        for source in config.sources
        if not (source.adapters.keeps_all and source.switches.keeps_all)
    ]
    return hashlib.sha256(json.dumps(patterns).encode()).hexdigest()[:12] if patterns else None


def _drop_deselected(layout: Layout, config: ClusterConfig, evidence: Evidence, previous: Lock) -> set[str]:
    """Lets go of hosts, and of upper groups, that cluster.yaml now leaves out."""
    # Hardware that drifts out of an unchanged pattern, say by a new adapter description, only goes missing.
    left_out = evidence.left_out if _selection_digest(config) != previous.selection else set()

    def all_left_out(guids: Collection[str]) -> bool:
        return bool(guids) and left_out.issuperset(guids)

    unseen = layout.hosts.keys() - evidence.cables.keys()
    hosts = {host for host in unseen if not config.hosts.keeps_host(host) or all_left_out(layout.adapters[host])}
    for host in hosts:
        layout.drop_host(host)
    dissolved = {name for name, switches in layout.switches.items() if all_left_out(switches)}
    for name, group in layout.groups.items():
        if group.parent in dissolved:
            layout.set_parent(name, None, 0)
    return hosts


def _update_hosts(layout: Layout, fabrics: list[Fabric], visible: set[str]) -> None:
    """Brings each host's adapters up to date, and marks the hosts that no fabric shows."""
    seen = {host: [guid for guid, _ in cables] for fabric in fabrics for host, cables in fabric.cables.items()}
    for host in layout.hosts.keys() - seen.keys():
        layout.hosts[host] = layout.hosts[host]._replace(missing=True)
    for host in layout.hosts.keys() | seen.keys():
        layout.adapters[host] = remember(layout.adapters.get(host, []), seen.get(host, ()), visible)


def _as_lock(overlay: Overlay, had_labels: set[str], previous: Lock) -> Lock:
    names = overlay.host_names()
    shards = assign_shards(names | had_labels, previous)
    hosts = [overlay.host(name, shards[name]) for name in in_order(names)]
    unplaced = had_labels - {host.name for host in hosts if host.group}
    return Lock(
        format_version=1,
        groups=sorted(overlay.groups(), key=lambda group: (group.tier, natural_key(group.name))),
        hosts=hosts,
        selection=_selection_digest(overlay.config),
        tombstones=[Tombstone(name=name, shard=shards[name]) for name in in_order(unplaced)],
    )


def _findings(follower: Follower, strangers: list[Cable]) -> list[Finding]:
    findings = []
    held = "kept in place, as no other group has more than half of the known cables. Check the cabling"
    if hosts := in_order(follower.held_hosts):
        findings.append(Finding("held-host", f"{hostlist.brief(hosts)}: {held}, or add a pin.", tuple(hosts)))
    if follower.held_groups:
        findings.append(Finding("held-group", f"group {hostlist.brief(follower.held_groups)}: {held}."))
    if guids := sorted({guid for guid, _ in strangers}):
        message = (
            f"no host name on {counted(len(guids), 'adapter')} (such as 0x{guids[0]}), so they are left out. "
            "Set their node descriptions, or name them under `naming` in cluster.yaml."
        )
        findings.append(Finding("unnamed-adapter", message))
    return findings
