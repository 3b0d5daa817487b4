# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "tier-1-spine-001"
spec:
  tier: 3
  tierName: "tier-1"
  members:
    - type: "HyperNode"
      selector:
        exactMatch:
          name: "tier-0-leaf-001"
    - type: "HyperNode"
      selector:
        exactMatch:
          name: "tier-0-leaf-002"
    - type: "HyperNode"
      selector:
        exactMatch:
          name: "tier-0-leaf-003"
    - type: "HyperNode"
      selector:
        exactMatch:
          name: "tier-0-leaf-004"
