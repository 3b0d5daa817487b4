apiVersion: v2
name: topogitops
description: Discovers a GPU cluster's network topology, and proposes each change as a pull request
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
