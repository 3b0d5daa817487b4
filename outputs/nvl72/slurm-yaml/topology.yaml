# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
- topology: "fabric"
  cluster_default: true
  tree:
    switches:
      - switch: "spine-001"
        children: "leaf-[001-004]"
      - switch: "leaf-001"
        nodes: "gpu[00001-00018]"
      - switch: "leaf-002"
        nodes: "gpu[00019-00036]"
      - switch: "leaf-003"
        nodes: "gpu[00037-00054]"
      - switch: "leaf-004"
        nodes: "gpu[00055-00072]"
- topology: "nvlink"
  cluster_default: false
  block:
    block_sizes:
      - 18
      - 36
      - 72
    blocks:
      - block: "nvl-a06d02d1"
        nodes: "gpu[00001-00018]"
      - block: "nvl-de737000"
        nodes: "gpu[00019-00036]"
      - block: "nvl-fe58fa0c"
        nodes: "gpu[00037-00054]"
      - block: "nvl-f842cbf5"
        nodes: "gpu[00055-00072]"
- topology: "flat"
  cluster_default: false
  flat: true
