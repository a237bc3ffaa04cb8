# UNTRIED: this image has never been built or run.
#
#   scripts/package --wheel
#   docker build --tag gpubench --file configs/cluster/Dockerfile dist
#
# The folder must hold one wheel. Run this on each node, and then the second line on any:
#
#   docker run --rm --gpus all --user "$(id -u)" --volume DIR:/results gpubench \
#     run all --profile quick --host "$(hostname)" -o /results/%h.json
#   docker run --rm --user "$(id -u)" --volume DIR:/results gpubench fleet /results

# The extra brings cuBLAS and NCCL. NVIDIA's own images would refuse drivers older than theirs.
FROM python:3.12-slim
RUN --mount=target=/dist pip install --no-cache-dir "$(ls /dist/gpubench_cli-*"$(uname -m)".whl)[cuda]"
# The NVIDIA Container Toolkit mounts the node's driver: CUDA for "compute", and NVML for "utility".
# GKE mounts it in /usr/local/nvidia instead.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
WORKDIR /results
ENTRYPOINT ["gpubench"]
CMD ["--help"]
