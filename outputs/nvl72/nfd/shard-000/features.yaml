# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00001-4441ebc2"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00001"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00001"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00001"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00002-7a415632"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00002"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00002"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00002"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00003-6cc9daa2"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00003"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00003"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00003"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00004-1e9e1848"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00004"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00004"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00004"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00005-7d7c12cc"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00005"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00005"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00005"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00006-d2e2fc1e"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00006"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00006"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00006"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00007-14bc85c0"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00007"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00007"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00007"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00008-7f95ed85"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00008"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00008"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00008"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00009-a433cbb0"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00009"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00009"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00009"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00010-99ca6117"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00010"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00010"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00010"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00011-7a6fba8a"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00011"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00011"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00011"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00012-ed8d383b"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00012"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00012"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00012"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00013-1a594335"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00013"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00013"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00013"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00014-0ed3698e"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00014"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00014"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00014"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00015-3194d1d0"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00015"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00015"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00015"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00016-760f3f5b"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00016"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00016"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00016"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00017-c4f3d480"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00017"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00017"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00017"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00018-f356f9a4"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00018"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00018"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00018"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-001"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-a06d02d1"
  labels:
    fabric.topograph.run/tier-0: "leaf-001"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00019-c11ca4fa"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00019"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00019"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00019"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00020-a3779961"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00020"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00020"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00020"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00021-85f4bbb2"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00021"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00021"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00021"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00022-7bddb83c"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00022"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00022"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00022"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00023-fa4152d1"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00023"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00023"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00023"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00024-79e9ba11"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00024"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00024"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00024"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00025-9075e6ec"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00025"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00025"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00025"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00026-260a8f1c"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00026"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00026"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00026"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00027-544062da"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00027"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00027"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00027"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00028-87290632"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00028"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00028"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00028"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00029-5db68901"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00029"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00029"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00029"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00030-54f28c2c"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00030"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00030"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00030"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00031-f5aac4c7"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00031"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00031"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00031"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00032-59197a7d"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00032"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00032"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00032"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00033-051e03e0"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00033"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00033"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00033"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00034-91f58a0f"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00034"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00034"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00034"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00035-f589fa81"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00035"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00035"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00035"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00036-54311477"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00036"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00036"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00036"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-002"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-de737000"
  labels:
    fabric.topograph.run/tier-0: "leaf-002"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00037-0a3ee26d"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00037"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00037"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00037"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00038-21518642"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00038"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00038"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00038"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00039-01d67f04"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00039"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00039"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00039"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00040-44237675"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00040"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00040"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00040"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00041-82904370"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00041"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00041"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00041"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00042-a290262d"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00042"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00042"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00042"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00043-8eb15901"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00043"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00043"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00043"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00044-5b287d4f"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00044"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00044"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00044"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00045-00f0bc6c"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00045"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00045"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00045"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00046-e1dd48ee"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00046"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00046"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00046"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00047-15d919c9"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00047"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00047"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00047"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00048-f194ebd4"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00048"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00048"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00048"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00049-6c294c15"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00049"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00049"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00049"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00050-46f5d261"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00050"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00050"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00050"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00051-3cbea66e"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00051"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00051"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00051"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00052-3f7c8d64"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00052"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00052"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00052"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00053-d348d081"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00053"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00053"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00053"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00054-eb736052"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00054"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00054"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00054"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-003"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-fe58fa0c"
  labels:
    fabric.topograph.run/tier-0: "leaf-003"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-fe58fa0c"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00055-b26836ba"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00055"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00055"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00055"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00056-585da73b"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00056"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00056"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00056"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00057-618187c0"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00057"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00057"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00057"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00058-e5833eab"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00058"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00058"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00058"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00059-f84212f7"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00059"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00059"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00059"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00060-7b2b6c23"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00060"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00060"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00060"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00061-643c82b1"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00061"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00061"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00061"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00062-f94fc4f2"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00062"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00062"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00062"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00063-976b3ef8"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00063"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00063"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00063"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00064-9c13d6a9"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00064"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00064"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00064"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00065-791b5a4b"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00065"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00065"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00065"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00066-454944a1"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00066"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00066"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00066"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00067-c2712133"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00067"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00067"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00067"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00068-d1f9e9c9"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00068"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00068"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00068"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00069-7c608ddb"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00069"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00069"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00069"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00070-4bb72acb"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00070"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00070"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00070"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00071-d8d7e934"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00071"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00071"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00071"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeature"
metadata:
  name: "topograph-node-gpu00072-0707e97a"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/node-name: "gpu00072"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    nfd.node.kubernetes.io/node-name: "gpu00072"
    topograph.run/resource: "nodefeature"
spec:
  features:
    attributes:
      system.name:
        elements:
          nodename: "gpu00072"
      topograph.network:
        elements:
          fabric-tier-0: "leaf-004"
          fabric-tier-1: "spine-001"
          accelerator-domain: "nvl-f842cbf5"
  labels:
    fabric.topograph.run/tier-0: "leaf-004"
    fabric.topograph.run/tier-1: "spine-001"
    accelerator.topograph.run/domain: "nvl-f842cbf5"
