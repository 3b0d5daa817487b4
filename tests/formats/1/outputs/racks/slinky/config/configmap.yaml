# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
---
apiVersion: "v1"
kind: "ConfigMap"
metadata:
  name: "topology"
  namespace: "hpc"
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    topograph.run/engine: "slinky"
    topograph.run/slurm-namespace: "hpc"
    topograph.run/topology-managed-by: "topogitops"
data:
  topology.yaml: |
    # Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
    - topology: "fabric"
      cluster_default: true
      tree:
        switches:
          - switch: "core"
            children: "spine[1-2]"
          - switch: "spine1"
            children: "leaf-r[1-2]"
          - switch: "spine2"
            children: "leaf-r3"
          - switch: "leaf-r1"
          - switch: "leaf-r2"
          - switch: "leaf-r3"
          - switch: "no-topology"
            nodes: "cpu1"
    - topology: "nvlink"
      cluster_default: false
      block:
        block_sizes:
          - 2
          - 4
          - 8
        blocks:
          - block: "r1"
          - block: "r2"
          - block: "r3"
          - block: "top"
    - topology: "flat"
      cluster_default: false
      flat: true
