# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
---
apiVersion: "v1"
kind: "ServiceAccount"
metadata:
  name: "topology-racks-flux"
  namespace: "gitops"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "topology-racks-flux"
rules:
  - apiGroups:
      - ""
    resources:
      - "nodes"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "kueue.x-k8s.io"
    resources:
      - "topologies"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
      - "create"
      - "update"
      - "delete"
  - apiGroups:
      - "kueue.x-k8s.io"
    resources:
      - "resourceflavors"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
      - "create"
      - "update"
      - "delete"
  - apiGroups:
      - "kai.scheduler"
    resources:
      - "topologies"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
      - "create"
      - "update"
      - "delete"
  - apiGroups:
      - "topology.volcano.sh"
    resources:
      - "hypernodes"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
      - "create"
      - "update"
      - "delete"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  name: "topology-racks-flux"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "ClusterRole"
  name: "topology-racks-flux"
subjects:
  - kind: "ServiceAccount"
    name: "topology-racks-flux"
    namespace: "gitops"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "topology-racks-flux"
  namespace: "nfd"
rules:
  - apiGroups:
      - "nfd.k8s-sigs.io"
    resources:
      - "nodefeatures"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
      - "create"
      - "update"
      - "delete"
  - apiGroups:
      - "nfd.k8s-sigs.io"
    resources:
      - "nodefeaturegroups"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
      - "create"
      - "update"
      - "delete"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "topology-racks-flux"
  namespace: "nfd"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "topology-racks-flux"
subjects:
  - kind: "ServiceAccount"
    name: "topology-racks-flux"
    namespace: "gitops"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "topology-racks-flux"
  namespace: "hpc"
rules:
  - apiGroups:
      - ""
    resources:
      - "configmaps"
    resourceNames:
      - "topology"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
      - "create"
      - "update"
      - "delete"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "topology-racks-flux"
  namespace: "hpc"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "topology-racks-flux"
subjects:
  - kind: "ServiceAccount"
    name: "topology-racks-flux"
    namespace: "gitops"
---
apiVersion: "admissionregistration.k8s.io/v1"
kind: "ValidatingAdmissionPolicy"
metadata:
  name: "topology-racks-flux"
spec:
  failurePolicy: "Fail"
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "v1"
        resources:
          - "nodes"
        operations:
          - "CREATE"
          - "UPDATE"
          - "DELETE"
  matchConditions:
    - name: "is-the-applier"
      expression: "request.userInfo.username in ['system:serviceaccount:gitops:topology-racks-flux']"
  variables:
    - name: "before"
      expression: "oldObject.metadata.?labels.orValue({})"
    - name: "after"
      expression: "object.metadata.?labels.orValue({})"
  validations:
    - expression: "request.operation == 'UPDATE'"
      message: "topology manifests may not create or delete a Node"
    - expression: "!(request.operation == 'UPDATE') || object.spec == oldObject.spec"
      message: "topology manifests may not change a Node's spec"
    - expression: "!(request.operation == 'UPDATE') || [variables.before, variables.after].all(labels, labels.all(key, key.startsWith('fabric.topograph.run/') || key.startsWith('accelerator.topograph.run/') || key.startsWith('kustomize.toolkit.fluxcd.io/') || key == 'example.com/domain' || key == 'example.com/sub-domain' || variables.before[?key] == variables.after[?key]))"
      message: "topology manifests may change only topology labels"
---
apiVersion: "admissionregistration.k8s.io/v1"
kind: "ValidatingAdmissionPolicyBinding"
metadata:
  name: "topology-racks-flux"
spec:
  policyName: "topology-racks-flux"
  validationActions:
    - "Deny"
---
apiVersion: "source.toolkit.fluxcd.io/v1"
kind: "GitRepository"
metadata:
  name: "topology-racks"
  namespace: "gitops"
spec:
  interval: "1m"
  url: "https://example.com/topology.git"
  ref:
    branch: "live"
  secretRef:
    name: "deploy-key"
---
apiVersion: "kustomize.toolkit.fluxcd.io/v1"
kind: "Kustomization"
metadata:
  name: "topology-racks-kai"
  namespace: "gitops"
spec:
  interval: "10m"
  sourceRef:
    kind: "GitRepository"
    name: "topology-racks"
  path: "./net/outputs/racks/kai"
  serviceAccountName: "topology-racks-flux"
  prune: false
  deletionPolicy: "Orphan"
  force: false
  wait: false
---
apiVersion: "kustomize.toolkit.fluxcd.io/v1"
kind: "Kustomization"
metadata:
  name: "topology-racks-kueue"
  namespace: "gitops"
spec:
  interval: "10m"
  sourceRef:
    kind: "GitRepository"
    name: "topology-racks"
  path: "./net/outputs/racks/kueue"
  serviceAccountName: "topology-racks-flux"
  prune: false
  deletionPolicy: "Orphan"
  force: false
  wait: false
---
apiVersion: "kustomize.toolkit.fluxcd.io/v1"
kind: "Kustomization"
metadata:
  name: "topology-racks-nfd-shard-000"
  namespace: "gitops"
spec:
  interval: "10m"
  sourceRef:
    kind: "GitRepository"
    name: "topology-racks"
  path: "./net/outputs/racks/nfd/shard-000"
  serviceAccountName: "topology-racks-flux"
  prune: true
  deletionPolicy: "MirrorPrune"
  force: false
  wait: false
---
apiVersion: "kustomize.toolkit.fluxcd.io/v1"
kind: "Kustomization"
metadata:
  name: "topology-racks-node-labels-shard-000"
  namespace: "gitops"
spec:
  interval: "10m"
  sourceRef:
    kind: "GitRepository"
    name: "topology-racks"
  path: "./net/outputs/racks/node-labels/shard-000"
  serviceAccountName: "topology-racks-flux"
  prune: false
  deletionPolicy: "Orphan"
  force: false
  wait: false
---
apiVersion: "kustomize.toolkit.fluxcd.io/v1"
kind: "Kustomization"
metadata:
  name: "topology-racks-slinky-config"
  namespace: "gitops"
spec:
  interval: "10m"
  sourceRef:
    kind: "GitRepository"
    name: "topology-racks"
  path: "./net/outputs/racks/slinky/config"
  serviceAccountName: "topology-racks-flux"
  prune: true
  deletionPolicy: "MirrorPrune"
  force: false
  wait: false
---
apiVersion: "kustomize.toolkit.fluxcd.io/v1"
kind: "Kustomization"
metadata:
  name: "topology-racks-volcano-tier-0"
  namespace: "gitops"
spec:
  interval: "10m"
  sourceRef:
    kind: "GitRepository"
    name: "topology-racks"
  path: "./net/outputs/racks/volcano/tier-0"
  serviceAccountName: "topology-racks-flux"
  prune: true
  deletionPolicy: "MirrorPrune"
  force: false
  wait: false
