# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-r1n01-99db2c3d"
  namespace: "nfd"
  annotations:
    topograph.run/node-name: "r1n01"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "r1n01"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "r1n01"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-r1"
          fabric-tier-1: "spine1"
          fabric-tier-2: "core"
          accelerator-domain: "r1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-r1n02-53a49f06"
  namespace: "nfd"
  annotations:
    topograph.run/node-name: "r1n02"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "r1n02"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "r1n02"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-r1"
          fabric-tier-1: "spine1"
          fabric-tier-2: "core"
          accelerator-domain: "r1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-r2n01-030afbcb"
  namespace: "nfd"
  annotations:
    topograph.run/node-name: "r2n01"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "r2n01"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "r2n01"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-r2"
          fabric-tier-1: "spine1"
          fabric-tier-2: "core"
          accelerator-domain: "r2"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-r2n02-5787e17b"
  namespace: "nfd"
  annotations:
    topograph.run/node-name: "r2n02"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "r2n02"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "r2n02"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-r2"
          fabric-tier-1: "spine1"
          fabric-tier-2: "core"
          accelerator-domain: "r2"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-r3n01-1b311e86"
  namespace: "nfd"
  annotations:
    topograph.run/node-name: "r3n01"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "r3n01"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "r3n01"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-r3"
          fabric-tier-1: "spine2"
          fabric-tier-2: "core"
          accelerator-domain: "r3"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-r3n02-8be3fe35"
  namespace: "nfd"
  annotations:
    topograph.run/node-name: "r3n02"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "r3n02"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "r3n02"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-r3"
          fabric-tier-1: "spine2"
          fabric-tier-2: "core"
          accelerator-domain: "r3"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-r4n01-37ca7ab5"
  namespace: "nfd"
  annotations:
    topograph.run/node-name: "r4n01"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "r4n01"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "r4n01"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-r3"
          fabric-tier-1: "spine2"
          fabric-tier-2: "core"
          accelerator-domain: "r4"
          accelerator-sub-domain: "top"
