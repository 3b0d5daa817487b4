# Compiled by topogitops from inventories/racks. Edit cluster.yaml there, not this file.
---
apiVersion: "v1"
kind: "ServiceAccount"
metadata:
  name: "topology-racks-argocd"
  namespace: "gitops"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "topology-racks-argocd"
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
  name: "topology-racks-argocd"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "ClusterRole"
  name: "topology-racks-argocd"
subjects:
  - kind: "ServiceAccount"
    name: "topology-racks-argocd"
    namespace: "gitops"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "topology-racks-argocd"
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
  name: "topology-racks-argocd"
  namespace: "nfd"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "topology-racks-argocd"
subjects:
  - kind: "ServiceAccount"
    name: "topology-racks-argocd"
    namespace: "gitops"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "topology-racks-argocd"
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
  name: "topology-racks-argocd"
  namespace: "hpc"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "topology-racks-argocd"
subjects:
  - kind: "ServiceAccount"
    name: "topology-racks-argocd"
    namespace: "gitops"
---
apiVersion: "admissionregistration.k8s.io/v1"
kind: "ValidatingAdmissionPolicy"
metadata:
  name: "topology-racks-argocd"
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
      expression: "request.userInfo.username in ['system:serviceaccount:gitops:topology-racks-argocd', 'system:serviceaccount:gitops:controller']"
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
  name: "topology-racks-argocd"
spec:
  policyName: "topology-racks-argocd"
  validationActions:
    - "Deny"
---
apiVersion: "argoproj.io/v1alpha1"
kind: "AppProject"
metadata:
  name: "topology-racks"
  namespace: "gitops"
spec:
  sourceRepos:
    - "https://example.com/topology.git"
  destinations:
    - server: "https://kubernetes.default.svc"
      namespace: "gitops"
    - server: "https://kubernetes.default.svc"
      namespace: "nfd"
    - server: "https://kubernetes.default.svc"
      namespace: "hpc"
  destinationServiceAccounts:
    - server: "https://kubernetes.default.svc"
      namespace: "*"
      defaultServiceAccount: "gitops:topology-racks-argocd"
  clusterResourceWhitelist:
    - group: ""
      kind: "Node"
    - group: "kueue.x-k8s.io"
      kind: "Topology"
    - group: "kueue.x-k8s.io"
      kind: "ResourceFlavor"
    - group: "kai.scheduler"
      kind: "Topology"
    - group: "topology.volcano.sh"
      kind: "HyperNode"
  namespaceResourceWhitelist:
    - group: "nfd.k8s-sigs.io"
      kind: "NodeFeature"
    - group: "nfd.k8s-sigs.io"
      kind: "NodeFeatureGroup"
    - group: ""
      kind: "ConfigMap"
---
apiVersion: "argoproj.io/v1alpha1"
kind: "Application"
metadata:
  name: "topology-racks-kai"
  namespace: "gitops"
  annotations:
    argocd.argoproj.io/compare-options: "ServerSideDiff=true"
spec:
  project: "topology-racks"
  source:
    repoURL: "https://example.com/topology.git"
    targetRevision: "live"
    path: "net/outputs/racks/kai"
    directory:
      exclude: "kustomization.yaml"
  destination:
    server: "https://kubernetes.default.svc"
    namespace: "gitops"
  syncPolicy:
    automated:
      prune: false
      selfHeal: true
    syncOptions:
      - "ServerSideApply=true"
      - "ClientSideApplyMigration=false"
---
apiVersion: "argoproj.io/v1alpha1"
kind: "Application"
metadata:
  name: "topology-racks-kueue"
  namespace: "gitops"
  annotations:
    argocd.argoproj.io/compare-options: "ServerSideDiff=true"
spec:
  project: "topology-racks"
  source:
    repoURL: "https://example.com/topology.git"
    targetRevision: "live"
    path: "net/outputs/racks/kueue"
    directory:
      exclude: "kustomization.yaml"
  destination:
    server: "https://kubernetes.default.svc"
    namespace: "gitops"
  syncPolicy:
    automated:
      prune: false
      selfHeal: true
    syncOptions:
      - "ServerSideApply=true"
      - "ClientSideApplyMigration=false"
---
apiVersion: "argoproj.io/v1alpha1"
kind: "Application"
metadata:
  name: "topology-racks-nfd-shard-000"
  namespace: "gitops"
  annotations:
    argocd.argoproj.io/compare-options: "ServerSideDiff=true"
spec:
  project: "topology-racks"
  source:
    repoURL: "https://example.com/topology.git"
    targetRevision: "live"
    path: "net/outputs/racks/nfd/shard-000"
    directory:
      exclude: "kustomization.yaml"
  destination:
    server: "https://kubernetes.default.svc"
    namespace: "gitops"
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - "ServerSideApply=true"
      - "ClientSideApplyMigration=false"
---
apiVersion: "argoproj.io/v1alpha1"
kind: "Application"
metadata:
  name: "topology-racks-node-labels-shard-000"
  namespace: "gitops"
  annotations:
    argocd.argoproj.io/compare-options: "ServerSideDiff=true"
spec:
  project: "topology-racks"
  source:
    repoURL: "https://example.com/topology.git"
    targetRevision: "live"
    path: "net/outputs/racks/node-labels/shard-000"
    directory:
      exclude: "kustomization.yaml"
  destination:
    server: "https://kubernetes.default.svc"
    namespace: "gitops"
  syncPolicy:
    automated:
      prune: false
      selfHeal: true
    syncOptions:
      - "ServerSideApply=true"
      - "ClientSideApplyMigration=false"
---
apiVersion: "argoproj.io/v1alpha1"
kind: "Application"
metadata:
  name: "topology-racks-slinky-config"
  namespace: "gitops"
  annotations:
    argocd.argoproj.io/compare-options: "ServerSideDiff=true"
spec:
  project: "topology-racks"
  source:
    repoURL: "https://example.com/topology.git"
    targetRevision: "live"
    path: "net/outputs/racks/slinky/config"
    directory:
      exclude: "kustomization.yaml"
  destination:
    server: "https://kubernetes.default.svc"
    namespace: "gitops"
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - "ServerSideApply=true"
      - "ClientSideApplyMigration=false"
---
apiVersion: "argoproj.io/v1alpha1"
kind: "Application"
metadata:
  name: "topology-racks-volcano-tier-0"
  namespace: "gitops"
  annotations:
    argocd.argoproj.io/compare-options: "ServerSideDiff=true"
spec:
  project: "topology-racks"
  source:
    repoURL: "https://example.com/topology.git"
    targetRevision: "live"
    path: "net/outputs/racks/volcano/tier-0"
    directory:
      exclude: "kustomization.yaml"
  destination:
    server: "https://kubernetes.default.svc"
    namespace: "gitops"
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - "ServerSideApply=true"
      - "ClientSideApplyMigration=false"
