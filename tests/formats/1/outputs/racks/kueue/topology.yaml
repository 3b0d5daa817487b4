# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
---
apiVersion: "kueue.x-k8s.io/v1beta1"
kind: "Topology"
metadata:
  name: "racks"
spec:
  levels:
    - nodeLabel: "fabric.topograph.run/tier-1"
    - nodeLabel: "example.com/domain"
    - nodeLabel: "kubernetes.io/hostname"
---
apiVersion: "kueue.x-k8s.io/v1beta1"
kind: "ResourceFlavor"
metadata:
  name: "racks"
spec:
  nodeLabels:
    pool: "gpu"
  topologyName: "racks"
