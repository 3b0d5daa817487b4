"""The snapshots as cluster.yaml selects and names them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from topogitops.model.config import ClusterConfig
from topogitops.model.errors import InputError, Problem
from topogitops.model.inventory import Inventory
from topogitops.model.names import short_name
from topogitops.model.snapshot import Snapshot
from topogitops.model.source_base import CablingSource
from topogitops.resolve.descriptions import host_and_adapter, is_aggregation_node, spellings, switch_name

Cable = tuple[str, str]  # adapter GUID, switch GUID
Links = dict[str, dict[str, int]]  # switch -> neighbouring switch -> cables between them


@dataclass
class Evidence:
    cables: dict[str, list[Cable]] = field(default_factory=dict)
    unnamed: list[Cable] = field(default_factory=list)
    links: Links = field(default_factory=dict)
    switch_names: dict[str, str] = field(default_factory=dict)
    switch_sources: dict[str, str] = field(default_factory=dict)
    # GUIDs of adapters and switches that were seen, but that their source's patterns leave out.
    left_out: set[str] = field(default_factory=set)
    named_by_hand: set[str] = field(default_factory=set)


def gather(inventory: Inventory) -> Evidence:
    given = inventory.given_names
    evidence = Evidence(named_by_hand=set(given))
    described: defaultdict[str, list[Cable]] = defaultdict(list)
    for index, source in enumerate(inventory.config.sources):
        snapshot = inventory.snapshots.get(source.name, Snapshot())
        evidence.switch_names |= {stated_id(source.name, switch): switch for switch in snapshot.tree}
        if isinstance(source, CablingSource):
            _refuse_overlap(evidence, source, snapshot, index)
            _add_switches(evidence, source, snapshot, given)
            _add_adapters(evidence, described, source, snapshot, given)
    _add_hosts(evidence, described, inventory.config)
    return evidence


def described_hosts(snapshot: Snapshot, given: dict[str, str]) -> Iterator[str]:
    """The host names that a snapshot holds, with repeats and before any selection."""
    yield from snapshot.hosts
    cables = (cable for switch in snapshot.switches.values() for cable in switch.adapters)
    yield from filter(None, (host_and_adapter(cable[4], given.get(cable[1]))[0] for cable in cables))


def stated_id(source: str, switch: str) -> str:
    """Two sources may well both state a switch called core. The # is kept for stand-ins."""
    return f"{source}:{switch.replace('%', '%25').replace('#', '%23')}"


def _refuse_overlap(evidence: Evidence, source: CablingSource, snapshot: Snapshot, index: int) -> None:
    if shared := snapshot.switches.keys() & evidence.switch_sources.keys():
        guid = min(shared)
        cause = f"sources {evidence.switch_sources[guid]} and {source.name} saw the same subnet (switch 0x{guid})"
        raise InputError(Problem(cause, "Give each subnet to one source, once.", setting=("sources", index)))


def _add_switches(evidence: Evidence, source: CablingSource, snapshot: Snapshot, given: dict[str, str]) -> None:
    links = evidence.links
    for guid, switch in snapshot.switches.items():
        name = evidence.switch_names[guid] = switch_name(switch.description, given.get(guid))
        evidence.switch_sources[guid] = source.name
        if source.switches.keeps(name, switch.description, guid, f"0x{guid}"):
            links[guid] = {}
        else:
            evidence.left_out.add(guid)
    for guid, switch in snapshot.switches.items():
        if (near := links.get(guid)) is None:
            continue
        for _, peer, _, _ in switch.links:
            if peer != guid and (far := links.get(peer)) is not None:
                near[peer] = far[guid] = near.get(peer, 0) + 1


def _add_adapters(
    evidence: Evidence,
    described: dict[str, list[Cable]],
    source: CablingSource,
    snapshot: Snapshot,
    given: dict[str, str],
) -> None:
    selection, keeps_all = source.adapters, source.adapters.keeps_all
    for switch_guid, switch in snapshot.switches.items():
        if switch_guid in evidence.left_out:
            evidence.left_out.update(cable[1] for cable in switch.adapters)
            continue
        for _, guid, _, _, description in switch.adapters:
            host, adapter = host_and_adapter(description, given.get(guid))
            if host is None:
                if not is_aggregation_node(description):
                    evidence.unnamed.append((guid, switch_guid))
            elif keeps_all or selection.keeps(adapter, f"{short_name(host)} {adapter}", description, guid, f"0x{guid}"):
                described[host].append((guid, switch_guid))
            else:
                evidence.left_out.add(guid)


def _add_hosts(evidence: Evidence, described: dict[str, list[Cable]], config: ClusterConfig) -> None:
    short = config.naming.host_names == "short"
    full_names = spellings(described, short=False)
    # The lock will hold the short name, so that is the one that selection must go by.
    selected = [host for host in described if config.hosts.keeps_host(short_name(host) if short else full_names[host])]
    for spelling, host in spellings(selected, short).items():
        evidence.cables.setdefault(host, []).extend(described[spelling])
