"""Hosts as placement sees them: a GPU count and a place."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from topogitops.model import hostlist
from topogitops.model.finding import Finding
from topogitops.model.inventory import Inventory
from topogitops.model.lock import MAX_TIERS, Host
from topogitops.model.names import counted, natural_key

USUAL_GPUS = 8

Path = tuple[str, ...]


class Seat(NamedTuple):
    name: str
    gpus: int
    tiers: tuple[str, ...]  # nearest first
    domain: str | None


def seats_of(inventory: Inventory, hosts: Sequence[Host], unknown_gpus: int = 0) -> list[Seat]:
    lock, by = inventory.lock, inventory.config.domains.by
    tiers = {group: tuple(lock.tiers(host)) for group, host in {host.group: host for host in hosts}.items()}
    return [
        Seat(host.name, unknown_gpus if host.gpus is None else host.gpus, tiers[host.group], host.domain_by(by))
        for host in hosts
    ]


def free_seats(
    inventory: Inventory, free: Sequence[Host] | None, gpus_per_host: int | None
) -> tuple[list[Seat], list[Finding]]:
    """The hosts that can take part in a job. `free` is None where the user named none."""
    everyone = inventory.lock.hosts
    hosts = [host for host in (everyone if free is None else free) if not host.missing]
    findings = missing_hosts(free or (), "so it is left out")
    counts = Counter(host.gpus for host in everyone if host.gpus)
    if free is None:
        # Login and storage hosts give themselves away: by few cables, or by no GPU count where most have one.
        cables = {host.name: len(inventory.guids.adapters.get(host.name, ())) for host in everyone}
        usual = median_high([each for each in cables.values() if each] or [0])
        countless = gpus_per_host is not None or 2 * counts.total() <= len(everyone)
        hosts = [
            host
            for host in hosts
            if host.gpus is not None or (countless and host.is_placed and not 0 < 2 * cables[host.name] <= usual)
        ]
    assumed = gpus_per_host or (counts.most_common(1)[0][0] if counts else USUAL_GPUS)
    if gpus_per_host is None and (unknown := [host.name for host in hosts if host.gpus is None]):
        message = (
            f"no source counts the GPUs of {counted(len(unknown), 'host')}, so each is taken to have {assumed}. "
            "Give --gpus-per-host, or run `topogitops collect`."
        )
        findings.append(Finding("assumed-gpus", message, tuple(unknown)))
    return [seat for seat in seats_of(inventory, hosts, assumed) if seat.gpus], findings


def missing_hosts(hosts: Sequence[Host], effect: str) -> list[Finding]:
    names = [host.name for host in hosts if host.missing]
    message = f"{hostlist.brief(names)}: missing from the last scan, {effect}."
    return [Finding("missing-host", message, tuple(names))] if names else []


def paths(seats: Sequence[Seat]) -> dict[str, Path]:
    """Each host's groups, widest first. NVLink domains are one more level, below the tier that holds each whole."""
    holders = defaultdict(set)
    for seat in seats:
        if seat.domain:
            holders[seat.domain].add(seat.tiers)
    if not holders:
        return {seat.name: seat.tiers[::-1] for seat in seats}
    split = [places - {()} for places in holders.values() if len(places) > 1]
    level = next(tier for tier in range(MAX_TIERS + 1) if all(len({p[tier:] for p in each}) <= 1 for each in split))
    return {seat.name: (*seat.tiers[level:][::-1], seat.domain or "", *seat.tiers[:level][::-1]) for seat in seats}


def ring_order(seats: Sequence[Seat]) -> list[Seat]:
    """Each group's hosts side by side, so that a ring enters and leaves each group once."""
    path_of = paths(seats)
    keys = {path: [natural_key(name) for name in path] for path in set(path_of.values())}
    return sorted(seats, key=lambda seat: (not seat.tiers, keys[path_of[seat.name]], natural_key(seat.name)))
