#!/bin/bash
# Measures every rail between an allocation's nodes, and names the bad nodes, rails and pairs. The
# job's exit status is the verdict's.
#
# Usage: sbatch --nodes=64 --gpus-per-node=8 network.sbatch DIR [OPTION of gpubench network...]
#
#   GPUBENCH        the program (default: from PATH)
#   SLURM_MPI_TYPE  pmix for Open MPI, or pmi2 for MPICH, where the cluster's default is neither
#
# Load the MPI's module before you submit.
#
#SBATCH --job-name=gpubench-network
#SBATCH --exclusive
#SBATCH --time=30
#SBATCH --no-kill
#SBATCH --no-requeue
set -euo pipefail

(($# >= 1)) || {
  echo "error: name a folder for the results." >&2
  exit 2
}
mkdir -p "$1"

# The other nodes go on when one dies, so that it can be named.
exec srun --ntasks-per-node=1 --ntasks="$SLURM_JOB_NUM_NODES" --cpus-per-task="$SLURM_CPUS_ON_NODE" \
  --cpu-bind=none --kill-on-bad-exit=0 --no-kill "${GPUBENCH:-gpubench}" network \
  --expect "$SLURM_JOB_NODELIST" -o "$1/network.json" -o "$1/network.html" "${@:2}"
