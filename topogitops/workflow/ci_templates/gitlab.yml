# Add a pipeline schedule, and a masked, protected variable GITLAB_TOKEN with the scopes api and write_repository.
.topogitops:
  stage: test
  image: python:3.12
  variables:
    TOPOGITOPS_REQUIREMENT: @GITLAB_REQUIREMENT@
    TOPOGITOPS_FOLDER: @FOLDER@
  before_script:
    # Isolated, so that no Python file of the repository can take part in the installation.
    - tools=$(mktemp -d)
    - python3 -I -m venv "$tools"
    - '"$tools/bin/pip" install "${TOPOGITOPS_REQUIREMENT:?Set the variable TOPOGITOPS_REQUIREMENT to git+URL@COMMIT}"'
    - export PATH="$tools/bin:$PATH"
    - cd "$TOPOGITOPS_FOLDER"

# To let a refused change through, run a pipeline by hand with its ID in the variable ACCEPT.
topogitops-discover:
  extends: .topogitops
  tags: [fabric]  # a runner that reaches the sources in cluster.yaml
  resource_group: topogitops-discover
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && ($CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web")
  script:
    # The job's own token, which is in the remote's URL, may not push.
    - git remote set-url origin "$CI_PROJECT_URL.git"
    - topogitops discover --pr ${ACCEPT:+--accept "$ACCEPT"}

# These commands are offline: they run nothing that the merge request's cluster.yaml names.
topogitops-check:
  extends: .topogitops
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - topogitops validate
    - topogitops compile --check
    # The base may be what this merge request mends.
    - topogitops diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD || true
