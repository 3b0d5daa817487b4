# yaml-language-server: $schema=../../schemas/cluster.schema.json
#
# After an edit, run `topogitops compile` and commit both.
formatVersion: 1
slurmVersion: "25.05"

# `discover` runs each source's command, unless --from gives it saved output.
# Whoever can change this file can make `discover` run anything.
sources:
  - name: "ib"
    kind: ibnetdiscover
    # command: ["sudo", "ibnetdiscover"]
    # timeout: 300
    # adapters:
    #   exclude: ["mlx5_10", "mlx5_11"]
    # switches:
    #   exclude: ["storage-*"]

# The discovered hosts that belong to this cluster. Patterns take *, ? and ranges such as gpu[001-064].
# hosts:
#   exclude: ["storage-*"]

naming:
  hostNames: short  # short cuts a name at its first dot; full keeps the domain
  # nodeNameMap: node-name-map
  # guids:
  #   "0xa088c20300f1e2d3": "gpu017 mlx5_0"

# Pins overrule discovery, for a host's place or a group's name.
# pins:
#   - {hosts: "gpu00001", group: "leaf-001", reason: "on a loaned cable"}
#   - {group: "leaf-001", name: "row-a", reason: "the name on the floor plan"}

# What no source sees. Slurm runs no job on a node that topology.conf leaves out, so list those nodes here.
# declared:
#   switches:
#     - {name: "ethernet-1"}
#   hosts:
#     - {names: "cpu[01-16]", group: "ethernet-1"}
#     - {names: "login[1-2]"}

# Applying a manifest for a host that is no Kubernetes Node creates one, so select only Nodes.
# kubernetes:
#   hosts:
#     exclude: ["login*", "ufm*"]

# Renders the Argo CD Applications and Flux Kustomizations that apply the Kubernetes outputs.
# delivery:
#   repository: "https://git.example.com/site/topology.git"

outputs:
  slurm-tree:
  node-labels:
