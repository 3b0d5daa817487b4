# Compiled by topogitops from inventories/prod. Edit cluster.yaml there, not this file.
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "cpu1.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "ethernet-1"
    example.com/pod: "ethernet-1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "cpu2.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "ethernet-1"
    example.com/pod: "ethernet-1"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "first"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "x"
    example.com/pod: "top"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00001.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "row-a"
    example.com/pod: "spine-001"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00002.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "row-a"
    example.com/pod: "spine-001"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00003.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "row-a"
    example.com/pod: "spine-001"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00004.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "row-a"
    example.com/pod: "spine-001"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00005.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "row-a"
    example.com/pod: "spine-001"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00006.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "leaf-002"
    example.com/pod: "spine-001"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00007.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "leaf-002"
    example.com/pod: "spine-001"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00008.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "leaf-002"
    example.com/pod: "spine-001"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00009.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "leaf-003"
    example.com/pod: "spine-002"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00010.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "leaf-003"
    example.com/pod: "spine-002"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00011.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "leaf-003"
    example.com/pod: "spine-002"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "gpu00012.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels: {}
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "n2.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "x"
    example.com/pod: "top"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "n3.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "sw-y"
    example.com/pod: "top"
---
apiVersion: "v1"
kind: "Node"
metadata:
  name: "n4.example.com"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
  labels:
    example.com/unit: "sw-y"
    example.com/pod: "top"
