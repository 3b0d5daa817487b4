# yaml-language-server: $schema=../../schemas/cluster.schema.json
formatVersion: 1
slurmVersion: "24.11"
sources:
  - {name: ib, kind: ibnetdiscover, command: [ibnetdiscover], timeout: 60, adapters: {exclude: [mlx5_9]}}
  - {name: ib-2, kind: ibnetdiscover, switches: {include: "*"}}
hosts: {exclude: ["storage-*"]}
naming:
  hostNames: short
  nodeNameMap: node-name-map
  guids: {"0x1": "spare mlx5_0"}
pins:
  - {hosts: gpu00005, group: leaf-001, reason: on a loaned cable}
  - {group: leaf-001, name: row-a, reason: the name on the floor plan}
declared:
  switches:
    - {name: ethernet-1, parent: core-00}
    - {name: site, children: [core-00]}
  hosts:
    - {names: "cpu[1-2]", group: ethernet-1}
    - {names: login1}
outputs:
  slurm-tree:
  node-labels:
    hosts: {exclude: [ufm]}
kubernetes:
  tierLabels: [example.com/unit, example.com/pod]
  nodeDomain: example.com
  nodeNames: {n1: first}
