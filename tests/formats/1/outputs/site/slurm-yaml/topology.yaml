# Compiled by topogitops from inventories/site. Edit cluster.yaml there, not this file.
- topology: "nvl"
  cluster_default: false
  block:
    block_sizes:
      - 2
      - 4
    blocks:
      - block: "z"
        nodes: "n[01-02]"
      - block: "gap"
      - block: "a"
        nodes: "n[05-06]"
      - block: "b"
        nodes: "n[03-04]"
      - block: "spare"
      - block: "d1"
        nodes: "n[1-2]"
- topology: "main"
  cluster_default: true
  tree:
    switches:
      - switch: "root"
        children: "s[1-2]"
      - switch: "s"
        children: "a,b"
      - switch: "a"
        nodes: "n[1-2]"
      - switch: "b"
        nodes: "n[3-4]"
      - switch: "s1"
        nodes: "n[01,03,05]"
      - switch: "s2"
        nodes: "n[02,04]"
- topology: "cpu"
  cluster_default: false
  tree:
    switches:
      - switch: "eth"
        nodes: "n[07-08]"
- topology: "other-view"
  cluster_default: false
  tree:
    switches:
      - nodes: "n[01-06]"
        switch: "all"
- topology: "plain"
  cluster_default: false
  flat: true
- topology: "loop"
  cluster_default: false
  ring:
    rings:
      - nodes: "n[09-12]"
        ring: "r0"
