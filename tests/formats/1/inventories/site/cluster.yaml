formatVersion: 1
slurmVersion: "26.05"
sources:
  - name: "ib"
    kind: ibnetdiscover
  - name: "nvlink"
    kind: nvidia-smi
  - name: "hwloc"
    kind: hwloc
  - name: "lldp"
    kind: lldp
  - name: "slurm"
    kind: slurm-topology
  - name: "sheet"
    kind: csv
naming:
  hostNames: short  # short cuts a name at its first dot; full keeps the domain
outputs:
  slurm-yaml:
    default: main
    topologies:
      nvl: {kind: block, hosts: {exclude: ["n[07-08]"]}}
      main: {kind: tree, hosts: {exclude: ["n[06-08]"]}}
      cpu: {kind: tree, hosts: {include: ["n[07-08]"]}}
      other-view: {kind: imported}
      plain: {kind: flat}
      loop: {kind: imported}
guards:
  missing: {count: 4, share: 0.4, wholeGroups: 2}
  moved: {perRack: 2}
audit:
  waivers: [{code: sources-disagree, hosts: "n[1-2]", reason: the sheet is older}]
pullRequests: {forge: gitlab, apiUrl: "https://git.example.com/api/v4", project: site/topology, autoMerge: none}
