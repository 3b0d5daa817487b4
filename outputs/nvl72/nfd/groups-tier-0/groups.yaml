# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-fabric-tier-0-leaf-001-546556c2"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "fabric.topograph.run/tier-0"
    topograph.run/label-value: "leaf-001"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "fabric-tier-0"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "fabric-tier-0 equals leaf-001"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            fabric-tier-0:
              op: "In"
              value:
                - "leaf-001"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-fabric-tier-0-leaf-002-da47522b"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "fabric.topograph.run/tier-0"
    topograph.run/label-value: "leaf-002"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "fabric-tier-0"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "fabric-tier-0 equals leaf-002"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            fabric-tier-0:
              op: "In"
              value:
                - "leaf-002"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-fabric-tier-0-leaf-003-bbb1d8c0"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "fabric.topograph.run/tier-0"
    topograph.run/label-value: "leaf-003"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "fabric-tier-0"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "fabric-tier-0 equals leaf-003"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            fabric-tier-0:
              op: "In"
              value:
                - "leaf-003"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-fabric-tier-0-leaf-004-e5e24c39"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "fabric.topograph.run/tier-0"
    topograph.run/label-value: "leaf-004"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "fabric-tier-0"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "fabric-tier-0 equals leaf-004"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            fabric-tier-0:
              op: "In"
              value:
                - "leaf-004"
