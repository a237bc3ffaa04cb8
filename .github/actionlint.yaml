# The label in configs/ci/github-actions.yml.
self-hosted-runner:
  labels: [gpu]
