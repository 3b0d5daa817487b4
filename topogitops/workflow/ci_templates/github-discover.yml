# Discovers the topology, and keeps one pull request per cluster up to date.
name: Discover the topology

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: The ID of a refused change to let through
        required: false

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: topogitops-discover

jobs:
  discover:
    # It must reach the sources in cluster.yaml, and have Python 3.11 or newer.
    runs-on: [self-hosted, linux]
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install topogitops
        env:
          REQUIREMENT: @GITHUB_REQUIREMENT@
        run: |
          python3 -m venv "$RUNNER_TEMP/topogitops"
          "$RUNNER_TEMP/topogitops/bin/pip" install "${REQUIREMENT:?Set the variable TOPOGITOPS_REQUIREMENT to git+URL@COMMIT}"
          echo "$RUNNER_TEMP/topogitops/bin" >> "$GITHUB_PATH"
      - name: Discover
        working-directory: @FOLDER@
        env:
          # A pull request from the job's own token starts no check. Store another token as this secret.
          GITHUB_TOKEN: ${{ secrets.TOPOGITOPS_TOKEN || github.token }}
          ACCEPT: ${{ inputs.accept }}
        run: topogitops discover --pr ${ACCEPT:+--accept "$ACCEPT"}
