# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
- topology: "fabric"
  cluster_default: true
  tree:
    switches:
      - switch: "core"
        children: "spine[1-2]"
      - switch: "spine1"
        children: "leaf-r[1-2]"
      - switch: "spine2"
        children: "leaf-r3"
      - switch: "leaf-r1"
        nodes: "r1n[01-02]"
      - switch: "leaf-r2"
        nodes: "r2n[01-02]"
      - switch: "leaf-r3"
        nodes: "r3n[01-02],r4n01"
      - switch: "no-topology"
        nodes: "cpu1"
- topology: "nvlink"
  cluster_default: false
  block:
    block_sizes:
      - 2
      - 4
      - 8
    blocks:
      - block: "r1"
        nodes: "r1n[01-02]"
      - block: "r2"
        nodes: "r2n[01-02]"
      - block: "r3"
        nodes: "r3n[01-02]"
      - block: "top"
        nodes: "r4n01"
- topology: "flat"
  cluster_default: false
  flat: true
