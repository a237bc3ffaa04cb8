# Builds and checks all that a release would hold. It publishes nothing: the files stay with the run.
name: Release
on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        target: [x86_64, aarch64, windows]
    env:
      CONDA_EXE: /usr/share/miniconda/bin/conda
    steps:
      - uses: actions/checkout@v4
      - name: The archive, the wheel and the container for x86-64
        if: matrix.target == 'x86_64'
        run: |
          scripts/test
          tests/release/check-archive "$(scripts/package)"
          tests/release/check-wheel "$(scripts/package --wheel)"
          docker build --tag gpubench --file configs/cluster/Dockerfile dist
          docker run --rm gpubench list
          docker run --rm --entrypoint sh gpubench -c 'ls /usr/local/lib/*/site-packages/nvidia/nccl/lib/libnccl.so.2'
      - name: The archive and the wheel for Arm
        if: matrix.target == 'aarch64'
        run: |
          tests/release/check-arm-archive "$(scripts/package --arch aarch64)"
          scripts/package --arch aarch64 --wheel
      - name: The zip and the wheel for Windows
        if: matrix.target == 'windows'
        run: |
          scripts/test --tests-regex '^Faults'
          tests/windows/check --full
      - uses: actions/upload-artifact@v4
        with:
          name: gpubench-${{ matrix.target }}
          path: dist/
