#!/bin/bash
# Measures every node of an allocation, and then names the bad ones. The job fails if there are any,
# and exits 4 if evidence is lacking.
#
# Usage: sbatch --nodes=64 --gpus-per-node=8 fleet.sbatch DIR [ARGUMENTS OF gpubench run...]
#
#   GPUBENCH            the program, at a path that every node has (default: from PATH)
#   GPUBENCH_AGAINST    an earlier DIR, to judge what changed since
#   GPUBENCH_TOLERANCE  the loss that is then allowed (default: 2%)
#   GPUBENCH_MINUTES    when to give up on a node (default: 25); keep it below the job's --time
#
#SBATCH --job-name=gpubench-fleet
#SBATCH --exclusive
#SBATCH --ntasks-per-node=1
#SBATCH --time=30
#SBATCH --no-kill
#SBATCH --no-requeue
set -euo pipefail

gpubench=${GPUBENCH:-gpubench}
dir=${1:?name a new folder for the results, which every node can write}
shift
# With --device, a node that has lost all its GPUs fails, instead of measuring its CPU.
(($# > 0)) || set -- all --profile quick --device gpu

if compgen -G "$dir/*.json" >/dev/null; then
  echo "error: $dir holds results, which would stand in for silent nodes. Name a new folder." >&2
  exit 2
fi
mkdir -p "$dir/logs"

# A node that fails, hangs or dies stops neither the others nor the summary.
# shellcheck disable=SC2016  # Each node expands these for itself.
srun --kill-on-bad-exit=0 --no-kill --wait=0 --time="${GPUBENCH_MINUTES:-25}" --cpu-bind=none \
  bash -c 'exec "$@" &>"$0/$SLURMD_NODENAME.log"' "$dir/logs" \
  "$gpubench" run "$@" -o "$dir/%h.json" || true

against=()
if [[ -n ${GPUBENCH_AGAINST:-} ]]; then
  against=(--against "$GPUBENCH_AGAINST" --tolerance "${GPUBENCH_TOLERANCE:-2%}")
fi
exec "$gpubench" fleet "$dir" --expect "$SLURM_JOB_NODELIST" "${against[@]}" \
  -o "$dir/fleet.html" -o "$dir/fleet.json" -o "$dir/fleet.xml"
