"""Lets missing hosts go."""

from topogitops.model import hostlist
from topogitops.model.config import ClusterConfig
from topogitops.model.errors import Problem, Problems, suggest
from topogitops.model.lock import Lock, Tombstone
from topogitops.model.names import natural_key


def retire(lock: Lock, config: ClusterConfig, names: set[str], forget: bool) -> Lock:
    """The lock without these hosts, which keep a tombstone unless they are forgotten."""
    tombstones = {each.name: each for each in lock.tombstones}
    declared = {name for entry in config.declared.hosts for name in hostlist.expand(entry.names)}
    listed = names & lock.host_named.keys()
    problems = Problems()
    if unknown := names - listed - tombstones.keys():
        cure = suggest(min(unknown), lock.host_named, "`topogitops show` lists the hosts.")
        problems.add(Problem(f"{hostlist.brief(unknown)}: not in this cluster", cure))
    if by_hand := (listed & declared) - tombstones.keys():
        problems.add(Problem(f"{hostlist.brief(by_hand)}: declared in cluster.yaml", "Remove the declaration first."))
    if present := {name for name in listed - declared if not lock.host_named[name].missing}:
        cure = "Unplug it and run `topogitops discover` first, or leave it out with hosts.exclude in cluster.yaml."
        problems.add(Problem(f"{hostlist.brief(present)}: not missing, and only a missing host can be retired", cure))
    problems.raise_any()

    tombstones |= {name: Tombstone(name=name, shard=lock.host_named[name].shard) for name in listed}
    kept = [each for each in tombstones.values() if not (forget and each.name in names)]
    return Lock(
        format_version=lock.format_version,
        groups=lock.groups,
        hosts=[host for host in lock.hosts if host.name not in names],
        selection=lock.selection,
        tombstones=sorted(kept, key=lambda each: natural_key(each.name)),
    )
