"""Splits the switches into fabrics, and decides which one each host is scheduled by."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_high

from topogitops.resolve.evidence import Cable, Evidence
from topogitops.resolve.overlap import components, merge_by_majority


@dataclass
class Fabric:
    """Switches that reach each other, or parallel planes of them, with the hosts that they schedule."""

    source: str
    switches: set[str]
    cables: dict[str, list[Cable]]
    cables_per_host: int  # the median, on one plane

    def hosts_by_switch(self) -> dict[str, frozenset[str]]:
        hosts = defaultdict(list)
        for host, cables in self.cables.items():
            for _, switch in cables:
                hosts[switch].append(host)
        return {switch: frozenset(names) for switch, names in hosts.items()}


def scheduling_fabrics(
    evidence: Evidence, cables: Mapping[str, list[Cable]], sources: Sequence[str], known: Mapping[str, tuple[str, int]]
) -> list[Fabric]:
    """Gives each host to one fabric. `known` holds each host's source and cable count from the lock."""

    def rank(fabric: Fabric) -> tuple[int, ...]:
        # Known cables count, so that a dead rail does not hand the hosts to their storage fabric.
        usual = median_high(
            max(len(seen), known[host][1] if host in known and known[host][0] == fabric.source else 0)
            for host, seen in fabric.cables.items()
        )
        return -usual, sources.index(fabric.source), -fabric.cables_per_host, -len(fabric.cables)

    chosen: list[Fabric] = []
    for fabric in sorted(_connected(evidence, cables), key=rank):
        rivals = [better for better in chosen if _serve_same_hosts(better, fabric)]
        taken = {host for better in chosen for host in better.cables.keys() & fabric.cables.keys()}
        if twin := next((better for better in rivals if _is_plane_of(better, fabric)), None):
            twin.switches |= fabric.switches
            for host in fabric.cables.keys() - (taken - twin.cables.keys()):
                twin.cables[host] = twin.cables.get(host, []) + fabric.cables[host]
            continue
        # A compute host that shows up only on the storage fabric is missing, not moved.
        rival_sources = {better.source for better in rivals} - {fabric.source}
        taken.update(host for host in fabric.cables if host in known and known[host][0] in rival_sources)
        fabric.cables = {host: seen for host, seen in fabric.cables.items() if host not in taken}
        if fabric.cables:
            chosen.append(fabric)
    return chosen


def _connected(evidence: Evidence, cables: Mapping[str, list[Cable]]) -> list[Fabric]:
    parts = list(components(evidence.links, evidence.links))
    part_of = {switch: index for index, part in enumerate(parts) for switch in part}
    cables_on: list[dict[str, list[Cable]]] = [{} for _ in parts]
    for host, seen in cables.items():
        for cable in seen:
            cables_on[part_of[cable[1]]].setdefault(host, []).append(cable)
    return [
        Fabric(evidence.switch_sources[min(part)], part, own, median_high(map(len, own.values())))
        for part, own in zip(parts, cables_on, strict=True)
        if own
    ]


def _serve_same_hosts(one: Fabric, other: Fabric) -> bool:
    return 2 * len(one.cables.keys() & other.cables.keys()) > min(len(one.cables), len(other.cables))


def _is_plane_of(fabric: Fabric, candidate: Fabric) -> bool:
    """Whether the candidate is more rails of the fabric: as many cables per host, on leaves that line up."""
    if candidate.cables_per_host < fabric.cables_per_host:
        return False
    leaves = candidate.hosts_by_switch()
    groups = merge_by_majority(fabric.hosts_by_switch() | leaves, len)
    aligned = sum(len(leaves.keys() & group) for group in groups if not leaves.keys() >= set(group))
    return 2 * aligned > len(leaves)
