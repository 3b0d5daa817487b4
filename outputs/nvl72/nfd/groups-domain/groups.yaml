# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-accelerator-domain-nvl-a06d02d1-0b172706"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "accelerator.topograph.run/domain"
    topograph.run/label-value: "nvl-a06d02d1"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "accelerator-domain"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "accelerator-domain equals nvl-a06d02d1"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            accelerator-domain:
              op: "In"
              value:
                - "nvl-a06d02d1"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-accelerator-domain-nvl-de737000-d38faf59"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "accelerator.topograph.run/domain"
    topograph.run/label-value: "nvl-de737000"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "accelerator-domain"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "accelerator-domain equals nvl-de737000"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            accelerator-domain:
              op: "In"
              value:
                - "nvl-de737000"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-accelerator-domain-nvl-f842cbf5-e9783a90"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "accelerator.topograph.run/domain"
    topograph.run/label-value: "nvl-f842cbf5"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "accelerator-domain"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "accelerator-domain equals nvl-f842cbf5"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            accelerator-domain:
              op: "In"
              value:
                - "nvl-f842cbf5"
---
apiVersion: "nfd.k8s-sigs.io/v1alpha1"
kind: "NodeFeatureGroup"
metadata:
  name: "topograph-accelerator-domain-nvl-fe58fa0c-bc930d6e"
  namespace: "node-feature-discovery"
  annotations:
    topograph.run/label-key: "accelerator.topograph.run/domain"
    topograph.run/label-value: "nvl-fe58fa0c"
  labels:
    app.kubernetes.io/managed-by: "topogitops"
    topograph.run/engine: "nfd"
    topograph.run/group-type: "accelerator-domain"
    topograph.run/resource: "nodefeaturegroup"
spec:
  featureGroupRules:
    - name: "accelerator-domain equals nvl-fe58fa0c"
      matchFeatures:
        - feature: "topograph.network"
          matchExpressions:
            accelerator-domain:
              op: "In"
              value:
                - "nvl-fe58fa0c"
