"""The commented cluster.yaml that `init` writes. Each commented setting works once its `# ` is removed."""

import json
from collections.abc import Mapping, Sequence

from topogitops.model.base import FORMAT_VERSION
from topogitops.repo.schemas import CLUSTER_SCHEMA

NODE_NAME_MAP = "node-name-map"

_CLUSTER = """\
# yaml-language-server: $schema=../../{schema}
#
# After an edit, run `topogitops compile` and commit both.
formatVersion: {format_version}
slurmVersion: "{slurm_version}"

# One source per subnet. `discover` runs each command, unless --from gives it saved output.
# Whoever can change this file can make `discover` run anything.
sources:
{sources}
# The discovered hosts that belong to this cluster. Patterns take *, ? and ranges such as gpu[001-064].
# hosts:
#   exclude: ["storage-*"]

naming:
  hostNames: {host_names}  # short cuts a name at its first dot; full keeps the domain
  {map_mark}nodeNameMap: {map}
  # guids:
  #   "0xa088c20300f1e2d3": "gpu017 mlx5_0"

# Pins overrule discovery, for a host's place or a group's name.
# pins:
#   - {{hosts: "{host}", group: "{group}", reason: "on a loaned cable"}}
#   - {{group: "{group}", name: "row-a", reason: "the name on the floor plan"}}

# What no source sees. Slurm runs no job on a node that topology.conf leaves out, so list those nodes here.
# declared:
#   switches:
#     - {{name: "ethernet-1"}}
#   hosts:
#     - {{names: "cpu[01-16]", group: "ethernet-1"}}
#     - {{names: "login[1-2]"}}

outputs:
{outputs}"""

_SOURCE = """\
  - name: "{name}"
    kind: {kind}
    {command}
    # timeout: 300
    # adapters:
    #   exclude: ["mlx5_10", "mlx5_11"]
    # switches:
    #   exclude: ["storage-*"]
"""

_OUTPUT_COMMENTS = {
    "node-labels": """\
    # Applying a manifest for a host that is no Kubernetes Node creates one, so select only Nodes.
    # hosts:
    #   exclude: ["login*", "ufm*"]
""",
}


def cluster_yaml(
    sources: Mapping[str, str],
    command: Sequence[str],
    outputs: Sequence[str],
    slurm_version: str,
    full_names: bool = False,
    has_map: bool = False,
    example: tuple[str, str] = ("gpu001", "leaf-1"),
) -> str:
    """`sources` gives each source's kind by name, and `example` a host and its group for the sample pins."""
    command_line = f"command: {json.dumps(list(command))}" if command else '# command: ["sudo", "ibnetdiscover"]'
    return _CLUSTER.format(
        schema=CLUSTER_SCHEMA,
        format_version=FORMAT_VERSION,
        slurm_version=slurm_version,
        sources="".join(_SOURCE.format(name=name, kind=kind, command=command_line) for name, kind in sources.items()),
        host_names="full" if full_names else "short",
        map_mark="" if has_map else "# ",
        map=NODE_NAME_MAP,
        host=example[0],
        group=example[1],
        outputs="".join(f"  {kind}:\n{_OUTPUT_COMMENTS.get(kind, '')}" for kind in outputs),
    )
