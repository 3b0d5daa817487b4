# yaml-language-server: $schema=../../schemas/cluster.schema.json
formatVersion: 1
slurmVersion: "25.11"
slurmConf: slurm.conf
sources:
  - {name: nvlink, kind: nvidia-smi}
  - {name: model, kind: topograph-model}
domains: {by: clique}
kubernetes:
  hosts: {include: "r*"}
  domainLabel: example.com/domain
  subDomainLabel: example.com/sub-domain
delivery:
  repository: https://example.com/topology.git
  branch: live
  path: net
  controllers: [argocd, flux]
  admissionPolicy: true
  argocd: {namespace: gitops, controllerAccount: controller}
  flux: {namespace: gitops, secret: deploy-key}
outputs:
  slurm-tree:
  slurm-block: {sizes: [2, 4], blockName: {pattern: '^r(\d)', format: "rack${1}"}}
  slurm-yaml:
    default: fabric
    topologies: {fabric: {kind: tree}, nvlink: {kind: block}, flat: {kind: flat}}
  node-labels:
  nfd: {namespace: nfd, labels: false, groups: false}
  slinky: {namespace: hpc, name: topology, topology: slurm-yaml, mode: skeleton}
  kueue: {name: racks, apiVersion: v1beta1, levels: [tier-1, domain, host], nodeLabels: {pool: gpu}}
  kai:
  volcano: {levels: [tier-0]}
  graph:
  kwok: {gpus: 4}
