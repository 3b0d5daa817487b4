"""Partial Node manifests that carry topology labels, guarded so that no GitOps controller harms the Node."""

from collections import defaultdict
from typing import NamedTuple

from topogitops.model import hostlist
from topogitops.model.errors import InputError, Problem
from topogitops.model.finding import Finding
from topogitops.model.inventory import Inventory
from topogitops.model.lock import MAX_TIERS
from topogitops.model.names import in_order
from topogitops.model.output_options import NodeLabelsOptions, is_dns_name
from topogitops.render.rendering import Rendering, banner

_TIER_LABELS = tuple(f"fabric.topograph.run/tier-{tier}" for tier in range(MAX_TIERS))

# Pruning or a cascade would delete the Node. Client-side apply can erase all its labels. Without `ssa: merge`,
# Flux takes over what kubectl set and reverts it, which uncordons the Node.
# A template, since every value is checked to need no escaping, and a YAML emitter takes seconds on a large cluster.
_MANIFEST = """\
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "{name}"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:{labels}
"""


class _Entry(NamedTuple):
    host: str
    shard: int
    tiers: list[str]  # none for a tombstone


def render(inventory: Inventory, options: NodeLabelsOptions) -> Rendering:
    lock = inventory.lock
    entries = [_Entry(host.name, host.shard, lock.tiers(host)) for host in lock.hosts if host.group]
    entries += [_Entry(tombstone.name, tombstone.shard, []) for tombstone in lock.tombstones]
    selected = [entry for entry in entries if options.hosts.keeps_host(entry.host)]
    if entries and not selected:
        cure = "Widen its `hosts` patterns, or remove the output."
        raise InputError(Problem("node-labels selects no host", cure, setting=("hosts",)))

    nodes, findings = _one_per_node(selected, options)
    # A key without a prefix could be a word that YAML reads as something else, such as `no`.
    keys = [key if "/" in key else f'"{key}"' for key in options.tier_labels or _TIER_LABELS]
    shards = defaultdict(list)
    for name in in_order(nodes):
        labels = "".join(f'\n    {key}: "{group}"' for key, group in zip(keys, nodes[name].tiers, strict=False))
        shards[nodes[name].shard].append(_MANIFEST.format(name=name, labels=labels or " {}"))
    files = {f"shard-{shard:03}/nodes.yaml": banner(inventory.name) + "".join(texts) for shard, texts in shards.items()}
    return Rendering(files, findings)


def _node_name(host: str, options: NodeLabelsOptions) -> str:
    if host in options.node_names:
        return options.node_names[host]
    # The kubelet registers under the host name in lower case.
    return host.lower() + (f".{options.node_domain}" if options.node_domain and "." not in host else "")


def _one_per_node(entries: list[_Entry], options: NodeLabelsOptions) -> tuple[dict[str, _Entry], list[Finding]]:
    """Two manifests for one Node would erase each other's labels, and one for a made-up name would create a Node."""
    nodes: dict[str, _Entry] = {}
    illegal, clashing = [], []
    # A live host beats a tombstone, then an explicit name beats the rest, then the host that is spelt like the Node.
    for entry in sorted(entries, key=lambda e: (not e.tiers, e.host not in options.node_names, not e.host.islower())):
        name = _node_name(entry.host, options)
        if not is_dns_name(name):
            illegal.append(entry)
        elif nodes.setdefault(name, entry) is not entry:
            clashing.append(entry)
    findings = []
    for code, skipped, reason in (
        ("illegal-node-name", illegal, "no Node can have that name"),
        ("node-name-clash", clashing, "another host has the same Node name"),
    ):
        if hosts := tuple(entry.host for entry in skipped if entry.tiers):
            cure = "Set outputs.node-labels.nodeNames, or leave it out with that output's `hosts`."
            findings.append(Finding(code, f"{hostlist.brief(hosts)}: no Node manifest, as {reason}. {cure}", hosts))
    return nodes, findings
