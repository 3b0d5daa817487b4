# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "tier-0-leaf-r1"
spec:
  tier: 1
  tierName: "tier-0"
  members:
    - type: "Node"
      selector:
        exactMatch:
          name: "r1n01"
    - type: "Node"
      selector:
        exactMatch:
          name: "r1n02"
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "tier-0-leaf-r2"
spec:
  tier: 1
  tierName: "tier-0"
  members:
    - type: "Node"
      selector:
        exactMatch:
          name: "r2n01"
    - type: "Node"
      selector:
        exactMatch:
          name: "r2n02"
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "tier-0-leaf-r3"
spec:
  tier: 1
  tierName: "tier-0"
  members:
    - type: "Node"
      selector:
        exactMatch:
          name: "r3n01"
    - type: "Node"
      selector:
        exactMatch:
          name: "r3n02"
    - type: "Node"
      selector:
        exactMatch:
          name: "r4n01"
