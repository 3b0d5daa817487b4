# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00001"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00002"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00003"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00004"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00005"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00006"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00007"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00008"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00009"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00010"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00011"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00012"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00013"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00014"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00015"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00016"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00017"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00018"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00019"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00020"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00021"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00022"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00023"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00024"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00025"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00026"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00027"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00028"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00029"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00030"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00031"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00032"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00033"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00034"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00035"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00036"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00037"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00038"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00039"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00040"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00041"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00042"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00043"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00044"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00045"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00046"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00047"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00048"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00049"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00050"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00051"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00052"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00053"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00054"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00055"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00056"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00057"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00058"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00059"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00060"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00061"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00062"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00063"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00064"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00065"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00066"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00067"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00068"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00069"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00070"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00071"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00072"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
