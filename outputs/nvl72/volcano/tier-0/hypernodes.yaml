# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "tier-0-leaf-001"
spec:
  tier: 2
  tierName: "tier-0"
  members:
    - type: "HyperNode"
      selector:
        exactMatch:
          name: "domain-nvl-a06d02d1"
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "tier-0-leaf-002"
spec:
  tier: 2
  tierName: "tier-0"
  members:
    - type: "HyperNode"
      selector:
        exactMatch:
          name: "domain-nvl-de737000"
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "tier-0-leaf-003"
spec:
  tier: 2
  tierName: "tier-0"
  members:
    - type: "HyperNode"
      selector:
        exactMatch:
          name: "domain-nvl-fe58fa0c"
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "tier-0-leaf-004"
spec:
  tier: 2
  tierName: "tier-0"
  members:
    - type: "HyperNode"
      selector:
        exactMatch:
          name: "domain-nvl-f842cbf5"
