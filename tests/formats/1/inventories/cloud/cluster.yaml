formatVersion: 1
slurmVersion: "25.05"
sources:
  - name: "aws"
    kind: aws
    region: us-east-1
    elastic: true
    priority: 1
  - name: "kubernetes"
    kind: kubernetes
  - name: "metadata"
    kind: cloud-metadata
naming:
  hostNames: short  # short cuts a name at its first dot; full keeps the domain
outputs:
  slurm-tree:
