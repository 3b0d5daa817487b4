# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "kai.scheduler/v1alpha1"
kind: "Topology"
metadata:
  name: "nvl72"
spec:
  levels:
    - nodeLabel: "fabric.topograph.run/tier-1"
    - nodeLabel: "fabric.topograph.run/tier-0"
    - nodeLabel: "accelerator.topograph.run/domain"
    - nodeLabel: "kubernetes.io/hostname"
