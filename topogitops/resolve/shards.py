"""Gives each host a folder of Kubernetes manifests for life.

A hash would move Nodes whenever the shard count grew, and a Node that moves is claimed by two Argo CD Applications.
"""

from collections import Counter
from collections.abc import Collection

from topogitops.model.lock import Lock
from topogitops.model.names import host_key, in_order

# kustomize slows down quadratically, and an Application's status must fit etcd.
SHARD_SIZE = 1000


def assign_shards(names: Collection[str], previous: Lock) -> dict[str, int]:
    before = {host.name: host.shard for host in previous.hosts} | {
        each.name: each.shard for each in previous.tombstones
    }
    shards = {name: before[name] for name in names if name in before}
    if len(shards) == len(names):
        return shards
    # A host that is renamed in case or domain alone may well be the same Node.
    by_node = {host_key(name): shard for name, shard in before.items()}
    sizes, shard = Counter(shards.values()), 0
    for name in in_order(set(names) - shards.keys()):
        while sizes[shard] >= SHARD_SIZE:
            shard += 1
        shards[name] = by_node.get(host_key(name), shard)
        sizes[shards[name]] += 1
    return shards
