image:
  # No image is published. Build one from deploy/Containerfile, and name it here.
  repository: localhost/topogitops
  tag: ""  # default: the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []

git:
  # The https:// URL of the topology repository. Empty takes the Secret's key `url`.
  url: ""
  branch: main
  # The topology repository's folder in it.
  path: .
  # A Secret whose key `token` may push, and write pull requests.
  secret: topogitops-git

server:
  # The cluster under inventories/, if there are several.
  cluster: ""
  delay: 15
  interval: 3600
  # A Secret whose key `token` clients must send. Without one, the API listens only inside the pod.
  tokenSecret: ""
  # A kubernetes.io/tls Secret.
  tlsSecret: ""
  # For a cloud role.
  serviceAccountAnnotations: {}
  # For the sources' credentials.
  env: []
  volumes: []
  volumeMounts: []
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 2Gi}
  nodeSelector: {}
  tolerations: []

observer:
  enabled: true
  # Label selectors, such as nvidia.com/gpu.present=true.
  nodeSelector: ""
  podSelector: ""
  podNamespace: ""

broker:
  # Needs Kubernetes 1.30, whose admission policies keep each broker to its own Node.
  enabled: false
  interval: 600
  # aws, gcp, oci, nebius or nscale.
  cloud: ""
  # The runtime that gives a container nvidia-smi. Empty takes the default one.
  runtimeClassName: nvidia
  resources:
    requests: {cpu: 10m, memory: 192Mi}
    limits: {memory: 384Mi}
  nodeSelector:
    nvidia.com/gpu.present: "true"
  tolerations:
    - operator: Exists
