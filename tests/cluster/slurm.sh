# shellcheck shell=bash
# A Slurm on loopback, with all its files in the current folder. Jobs get node01 and node02, unless
# they ask for the partition "five".

# write_slurm_configuration PROLOG
write_slurm_configuration() {
  mkdir state spool-node0{1..5}
  export SLURM_CONF=$PWD/slurm.conf
  cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdSpoolDir=$PWD/spool-%n
SlurmdPidFile=$PWD/%n.pid
Prolog=$PWD/prolog
TaskProlog=$PWD/task-prolog
ProctrackType=proctrack/linuxproc
MpiDefault=none
# srun waits this long for a prolog, which is slow on a busy machine.
MessageTimeout=100
BatchStartTimeout=120
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1,nohold_on_prolog_fail
SlurmdParameters=config_overrides
NodeName=node[01-05] NodeHostname=localhost Port=[17001-17005] CPUs=2
PartitionName=two Nodes=node[01-02] Default=YES
PartitionName=five Nodes=node[01-05]
END
  # The plug-in for version 2 would make a control group of its own on this machine.
  echo CgroupPlugin=cgroup/v1 >cgroup.conf
  cat >task-prolog <<END
#!/bin/sh
# Not for the batch script, from which every node would inherit it.
[ -n "\$SLURM_STEP_ID" ] || exit 0
cat "$PWD/\$SLURMD_NODENAME.environment" 2>/dev/null || true
END
  chmod +x task-prolog
  # It does nothing for jobs without GPUs, until prolog.conf says otherwise.
  cp "$1" prolog
}

# on_node NODE KEY=VALUE...: the environment of its tasks from now on.
on_node() { printf 'export %s\n' "${@:2}" >"$1.environment"; }

await() {
  local deadline=$((SECONDS + ${await_seconds:-60}))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*. $(tail -n 20 ./*.log)"
    sleep 0.5
  done
}

nodes_are_idle() { [[ $(sinfo --noheader --format='%N %t' 2>/dev/null) == 'node[01-05] idle' ]]; }

# start_slurm PROLOG
start_slurm() {
  ip link set lo up
  # With no address but 127.0.0.1, getaddrinfo tells Slurm that there is no IPv4.
  ip address add 127.0.0.2/8 dev lo
  hostname localhost
  write_slurm_configuration "$1"
  (umask 077 && head -c 128 /dev/urandom >munge.key)
  chmod 755 .
  munged --foreground --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
    --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed" >munged.log 2>&1 &
  await test -S munge.socket
  slurmctld -D >slurmctld.log 2>&1 &
  for node in node0{1..5}; do slurmd -D -N "$node" >"$node.log" 2>&1 & done
  await nodes_are_idle
}
