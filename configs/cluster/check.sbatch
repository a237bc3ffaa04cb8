#!/bin/bash
# Checks every node of an allocation against its own baseline. The job fails unless all pass.
#
# Usage: sbatch --nodes=64 --gpus-per-node=8 check.sbatch BASELINES DIR [OPTIONS OF gpubench check...]
# Once before: srun --nodes=64 --gpus-per-node=8 --exclusive gpubench baseline -o BASELINES/%h.json
#
#   GPUBENCH          the program, at a path that every node has (default: from PATH)
#   GPUBENCH_MINUTES  when to give up on a node (default: 55); keep it below the job's --time
#
#SBATCH --job-name=gpubench-check
#SBATCH --exclusive
#SBATCH --ntasks-per-node=1
#SBATCH --time=60
#SBATCH --no-kill
#SBATCH --no-requeue
set -euo pipefail

gpubench=${GPUBENCH:-gpubench}
baselines=${1:?name the folder of baselines}
dir=${2:?name a folder for the verdicts, which every node can write}
shift 2

if [[ ! -d $baselines || $baselines -ef $dir ]]; then
  echo "error: $baselines must be a folder of baselines, and another than that for verdicts." >&2
  exit 2
fi
mkdir -p "$dir/logs"
rm -f "$dir"/logs/*.exit

# A node that fails, hangs or dies stops neither the others nor the summary.
# shellcheck disable=SC2016  # Each node expands these for itself.
srun --kill-on-bad-exit=0 --no-kill --wait=0 --time="${GPUBENCH_MINUTES:-55}" --cpu-bind=none \
  bash -c '"$@" &>"$0/$SLURMD_NODENAME.log"; echo $? >"$0/$SLURMD_NODENAME.exit"' "$dir/logs" \
  "$gpubench" check "$baselines/%h.json" "$@" -o "$dir/%h.json" -o "$dir/%h.xml" || true

passed=() unchecked=() bad=() status=0
for node in $(scontrol show hostnames "$SLURM_JOB_NODELIST"); do
  case $(cat "$dir/logs/$node.exit" 2>/dev/null) in
    0) passed+=("$node") ;;
    2 | 70) unchecked+=("$node") status=2 ;;
    4) unchecked+=("$node") status=$((status == 0 ? 4 : status)) ;;
    *) bad+=("$node") ;;
  esac
done

hostlist() { (IFS=, && scontrol show hostlistsorted "$*"); }

echo "${#passed[@]} of $SLURM_JOB_NUM_NODES nodes pass. $dir/logs has each node's report."
if ((${#unchecked[@]} > 0)); then
  echo "Not decided, for want of a baseline, a wrong option or lacking evidence: $(hostlist "${unchecked[@]}")"
fi
if ((${#bad[@]} > 0)); then
  echo "Failed, or never reported: $(hostlist "${bad[@]}"). To take them out of service:"
  echo "  scontrol update nodename='$(hostlist "${bad[@]}")' state=drain reason=gpubench"
  exit 1
fi
exit "$status"
