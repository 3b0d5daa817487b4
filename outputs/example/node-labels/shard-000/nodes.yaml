# Compiled by topogitops from inventories/example. Edit cluster.yaml there, not this file.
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
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-002"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-002"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-002"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-002"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-002"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-002"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-002"
    fabric.topograph.run/tier-2: "core-00"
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
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-002"
    fabric.topograph.run/tier-2: "core-00"
