# Include in the .gitlab-ci.yml of the repository that holds baselines/, and start the pipeline with
# DRIVER set. The runners need the driver under test, and gpubench on their PATH.
driver-gate:
  tags: [gpu]
  timeout: 1h
  rules:
    - if: $DRIVER
  script:
    - >-
      gpubench check baselines --expect-driver "$DRIVER"
      -o verdict.md -o verdict.html -o verdict.xml -o verdict.json
  # An inconclusive verdict shows as a warning.
  allow_failure:
    exit_codes: [4]
  artifacts:
    when: always
    paths: [verdict.html, verdict.md, verdict.json]
    reports:
      junit: verdict.xml
