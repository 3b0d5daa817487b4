"""Lets missing hosts go."""

from dataclasses import replace

from topogitops.model import hostlist
from topogitops.model.errors import Problem, Problems, suggest
from topogitops.model.inventory import Inventory
from topogitops.model.lock import Lock, Tombstone
from topogitops.model.names import natural_key, short_name


def retire(inventory: Inventory, names: set[str], forget: bool) -> Inventory:
    """The inventory without these hosts, which keep a tombstone unless they are forgotten."""
    lock, config = inventory.lock, inventory.config
    # A per-host source cannot tell that a host is gone, so there we take the user's word, and drop its facts.
    per_host = {source.name for source in config.sources if source.per_host}
    snapshots, spellings, dropped = dict(inventory.snapshots), set(map(_spelling, names)), set()
    for source in per_host & snapshots.keys():
        facts = snapshots[source].hosts
        if gone := {name for name in facts if _spelling(name) in spellings}:
            snapshots[source] = replace(snapshots[source], hosts={name: facts[name] for name in facts.keys() - gone})
            dropped |= set(map(_spelling, gone))
    tombstones = {each.name: each for each in lock.tombstones}
    declared = {name for entry in config.declared.hosts for name in hostlist.expand(entry.names)}
    listed = names & lock.host_named.keys()
    problems = Problems()
    if unknown := {name for name in names - listed - tombstones.keys() if _spelling(name) not in dropped}:
        cure = suggest(min(unknown), lock.host_named, "`topogitops show` lists the hosts.")
        problems.add(Problem(f"{hostlist.brief(unknown)}: not in this cluster", cure))
    if by_hand := (listed & declared) - tombstones.keys():
        problems.add(Problem(f"{hostlist.brief(by_hand)}: declared in cluster.yaml", "Remove the declaration first."))
    hosts = [lock.host_named[name] for name in listed - declared]
    if present := {host.name for host in hosts if not host.missing and host.source not in per_host}:
        cure = "Unplug it and run `topogitops discover` first, or leave it out with hosts.exclude in cluster.yaml."
        problems.add(Problem(f"{hostlist.brief(present)}: not missing, and only a missing host can be retired", cure))
    problems.raise_any()

    tombstones |= {name: Tombstone(name=name, shard=lock.host_named[name].shard) for name in listed}
    kept = [each for each in tombstones.values() if not (forget and each.name in names)]
    lock = Lock(
        format_version=lock.format_version,
        blocks=lock.blocks,
        domains=lock.domains,
        groups=lock.groups,
        levels=lock.levels,
        hosts=[host for host in lock.hosts if host.name not in names],
        selection=lock.selection,
        tombstones=sorted(kept, key=lambda each: natural_key(each.name)),
    )
    return replace(inventory, lock=lock, snapshots=snapshots)


def _spelling(host: str) -> str:
    return short_name(host).lower()
