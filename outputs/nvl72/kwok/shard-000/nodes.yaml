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
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00001"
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
  name: "gpu00002"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00002"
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
  name: "gpu00003"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00003"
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
  name: "gpu00004"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00004"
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
  name: "gpu00005"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00005"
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
  name: "gpu00006"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00006"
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
  name: "gpu00007"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00007"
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
  name: "gpu00008"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00008"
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
  name: "gpu00009"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00009"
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
  name: "gpu00010"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00010"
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
  name: "gpu00011"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00011"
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
  name: "gpu00012"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00012"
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
  name: "gpu00013"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00013"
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
  name: "gpu00014"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00014"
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
  name: "gpu00015"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00015"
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
  name: "gpu00016"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00016"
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
  name: "gpu00017"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00017"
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
  name: "gpu00018"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
    kubernetes.io/hostname: "gpu00018"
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
  name: "gpu00019"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00019"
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
  name: "gpu00020"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00020"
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
  name: "gpu00021"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00021"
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
  name: "gpu00022"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00022"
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
  name: "gpu00023"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00023"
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
  name: "gpu00024"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00024"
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
  name: "gpu00025"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00025"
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
  name: "gpu00026"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00026"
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
  name: "gpu00027"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00027"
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
  name: "gpu00028"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00028"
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
  name: "gpu00029"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00029"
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
  name: "gpu00030"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00030"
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
  name: "gpu00031"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00031"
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
  name: "gpu00032"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00032"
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
  name: "gpu00033"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00033"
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
  name: "gpu00034"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00034"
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
  name: "gpu00035"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00035"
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
  name: "gpu00036"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
    kubernetes.io/hostname: "gpu00036"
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
  name: "gpu00037"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00037"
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
  name: "gpu00038"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00038"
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
  name: "gpu00039"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00039"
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
  name: "gpu00040"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00040"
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
  name: "gpu00041"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00041"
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
  name: "gpu00042"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00042"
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
  name: "gpu00043"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00043"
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
  name: "gpu00044"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00044"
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
  name: "gpu00045"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00045"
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
  name: "gpu00046"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00046"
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
  name: "gpu00047"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00047"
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
  name: "gpu00048"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00048"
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
  name: "gpu00049"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00049"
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
  name: "gpu00050"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00050"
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
  name: "gpu00051"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00051"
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
  name: "gpu00052"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00052"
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
  name: "gpu00053"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00053"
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
  name: "gpu00054"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
    kubernetes.io/hostname: "gpu00054"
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
  name: "gpu00055"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00055"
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
  name: "gpu00056"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00056"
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
  name: "gpu00057"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00057"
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
  name: "gpu00058"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00058"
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
  name: "gpu00059"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00059"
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
  name: "gpu00060"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00060"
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
  name: "gpu00061"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00061"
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
  name: "gpu00062"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00062"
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
  name: "gpu00063"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00063"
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
  name: "gpu00064"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00064"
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
  name: "gpu00065"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00065"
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
  name: "gpu00066"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00066"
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
  name: "gpu00067"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00067"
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
  name: "gpu00068"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00068"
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
  name: "gpu00069"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00069"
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
  name: "gpu00070"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00070"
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
  name: "gpu00071"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00071"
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
  name: "gpu00072"
  annotations:
    argocd.argoproj.io/compare-options: "IgnoreExtraneous"
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Prune=false,Delete=false"
    kustomize.toolkit.fluxcd.io/prune: "disabled"
    kustomize.toolkit.fluxcd.io/ssa: "merge"
    kwok.x-k8s.io/node: "fake"
  labels:
    nvidia.com/gpu.present: "true"
    type: "kwok"
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
    kubernetes.io/hostname: "gpu00072"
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
