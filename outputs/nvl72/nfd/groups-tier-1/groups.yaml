# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-fabric-tier-1-spine-001-608a5853"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "fabric.topograph.run/tier-1"
    topograph.run/label-value: "spine-001"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "fabric-tier-1"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "fabric-tier-1 equals spine-001"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            fabric-tier-1:
              op: "In"
              value:
                - "spine-001"
