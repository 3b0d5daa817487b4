# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
---
apiVersion: "kai.scheduler/v1alpha1"
kind: "Topology"
metadata:
  name: "racks"
spec:
  levels:
    - nodeLabel: "fabric.topograph.run/tier-2"
    - nodeLabel: "fabric.topograph.run/tier-1"
    - nodeLabel: "fabric.topograph.run/tier-0"
    - nodeLabel: "example.com/domain"
    - nodeLabel: "kubernetes.io/hostname"
