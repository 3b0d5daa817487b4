# Compiled by topogitops from inventories/nvl72. Edit cluster.yaml there, not this file.
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "domain-nvl-a06d02d1"
spec:
  tier: 1
  tierName: "domain"
  members:
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00001"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00002"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00003"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00004"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00005"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00006"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00007"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00008"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00009"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00010"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00011"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00012"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00013"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00014"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00015"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00016"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00017"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00018"
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "domain-nvl-de737000"
spec:
  tier: 1
  tierName: "domain"
  members:
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00019"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00020"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00021"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00022"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00023"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00024"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00025"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00026"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00027"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00028"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00029"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00030"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00031"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00032"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00033"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00034"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00035"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00036"
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "domain-nvl-f842cbf5"
spec:
  tier: 1
  tierName: "domain"
  members:
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00055"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00056"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00057"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00058"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00059"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00060"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00061"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00062"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00063"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00064"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00065"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00066"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00067"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00068"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00069"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00070"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00071"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00072"
---
apiVersion: "topology.volcano.sh/v1alpha1"
kind: "HyperNode"
metadata:
  name: "domain-nvl-fe58fa0c"
spec:
  tier: 1
  tierName: "domain"
  members:
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00037"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00038"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00039"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00040"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00041"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00042"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00043"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00044"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00045"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00046"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00047"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00048"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00049"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00050"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00051"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00052"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00053"
    - type: "Node"
      selector:
        exactMatch:
          name: "gpu00054"
