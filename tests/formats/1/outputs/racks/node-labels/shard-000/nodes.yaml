# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "r1n01"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    topology.slinky.slurm.net/spec: "fabric:core:spine1:leaf-r1,nvlink:r1"
  labels:
    fabric.topograph.run/tier-0: "leaf-r1"
    fabric.topograph.run/tier-1: "spine1"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "r1n02"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    topology.slinky.slurm.net/spec: "fabric:core:spine1:leaf-r1,nvlink:r1"
  labels:
    fabric.topograph.run/tier-0: "leaf-r1"
    fabric.topograph.run/tier-1: "spine1"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "r2n01"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    topology.slinky.slurm.net/spec: "fabric:core:spine1:leaf-r2,nvlink:r2"
  labels:
    fabric.topograph.run/tier-0: "leaf-r2"
    fabric.topograph.run/tier-1: "spine1"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r2"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "r2n02"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    topology.slinky.slurm.net/spec: "fabric:core:spine1:leaf-r2,nvlink:r2"
  labels:
    fabric.topograph.run/tier-0: "leaf-r2"
    fabric.topograph.run/tier-1: "spine1"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r2"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "r3n01"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    topology.slinky.slurm.net/spec: "fabric:core:spine2:leaf-r3,nvlink:r3"
  labels:
    fabric.topograph.run/tier-0: "leaf-r3"
    fabric.topograph.run/tier-1: "spine2"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r3"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "r3n02"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    topology.slinky.slurm.net/spec: "fabric:core:spine2:leaf-r3,nvlink:r3"
  labels:
    fabric.topograph.run/tier-0: "leaf-r3"
    fabric.topograph.run/tier-1: "spine2"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r3"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "r4n01"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    topology.slinky.slurm.net/spec: "fabric:core:spine2:leaf-r3,nvlink:top"
  labels:
    fabric.topograph.run/tier-0: "leaf-r3"
    fabric.topograph.run/tier-1: "spine2"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r4"
    example.com/sub-domain: "top"
