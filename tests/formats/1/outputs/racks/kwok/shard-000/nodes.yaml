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
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-r1"
    fabric.topograph.run/tier-1: "spine1"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r1"
    kubernetes.io/hostname: "r1n01"
status:
  allocatable:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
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
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-r1"
    fabric.topograph.run/tier-1: "spine1"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r1"
    kubernetes.io/hostname: "r1n02"
status:
  allocatable:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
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
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-r2"
    fabric.topograph.run/tier-1: "spine1"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r2"
    kubernetes.io/hostname: "r2n01"
status:
  allocatable:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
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
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-r2"
    fabric.topograph.run/tier-1: "spine1"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r2"
    kubernetes.io/hostname: "r2n02"
status:
  allocatable:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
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
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-r3"
    fabric.topograph.run/tier-1: "spine2"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r3"
    kubernetes.io/hostname: "r3n01"
status:
  allocatable:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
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
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-r3"
    fabric.topograph.run/tier-1: "spine2"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r3"
    kubernetes.io/hostname: "r3n02"
status:
  allocatable:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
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
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-r3"
    fabric.topograph.run/tier-1: "spine2"
    fabric.topograph.run/tier-2: "core"
    example.com/domain: "r4"
    example.com/sub-domain: "top"
    kubernetes.io/hostname: "r4n01"
status:
  allocatable:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
  capacity:
    cpu: "128"
    memory: "1Ti"
    nvidia.com/gpu: "4"
    pods: "110"
