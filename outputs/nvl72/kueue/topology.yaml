# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "kueue.x-k8s.io/v1beta2"
kind: "Topology"
metadata:
  name: "nvl72"
spec:
  levels:
    - nodeLabel: "fabric.topograph.run/tier-1"
    - nodeLabel: "fabric.topograph.run/tier-0"
    - nodeLabel: "accelerator.topograph.run/domain"
    - nodeLabel: "kubernetes.io/hostname"
---
apiVersion: "kueue.x-k8s.io/v1beta2"
kind: "ResourceFlavor"
metadata:
  name: "nvl72"
spec:
  nodeLabels:
    nvidia.com/gpu.present: "true"
  topologyName: "nvl72"
