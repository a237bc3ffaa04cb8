# shellcheck shell=bash
# Nodes as network namespaces on a bridge, with all their files in the current folder.

# alone_in_namespaces PATH_FOLDER SCRIPT ARGUMENT...
# Runs a script where it meets nothing else, in a scratch folder. All that it starts ends with it.
alone_in_namespaces() {
  ((EUID == 0)) || fail "this needs root. Run it with sudo."
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  setpriv --pdeathsig KILL unshare --net --uts --ipc --pid --mount-proc --kill-child \
    env -i --chdir="$scratch" PATH="$(realpath "$1"):/usr/sbin:/usr/bin:/sbin:/bin" \
    HOME="$scratch" "$(realpath "$2")" "${@:3}"
}

fail() {
  echo "error: $*" >&2
  exit 1
}

# make_nodes COUNT: n1, n2 and so on.
make_nodes() {
  mount -t tmpfs none /run
  hostname head
  ip link set lo up
  ip link add switch type bridge
  ip address add 10.7.0.254/24 dev switch
  ip link set switch up
  printf '127.0.0.1 localhost\n10.7.0.254 head\n' >hosts
  local i
  for ((i = 1; i <= $1; i++)); do
    ip netns add n$i
    ip link add port$i type veth peer name eth0 netns n$i
    ip link set port$i master switch up
    ip -n n$i address add 10.7.0.$i/24 dev eth0
    ip -n n$i link set eth0 up
    ip -n n$i link set lo up
    echo "10.7.0.$i n$i" >>hosts
  done
  mount --bind hosts /etc/hosts

  # What a launcher takes for ssh.
  cat >enter <<'END'
#!/bin/bash
while [[ $1 == -* ]]; do shift; done
exec ip netns exec "$1" unshare --uts --ipc bash -c "hostname $1; ${*:2}"
END
  chmod +x enter
}

# limit_node NODE RATE: of what it sends.
limit_node() { tc -n "$1" qdisc replace dev eth0 root tbf rate "$2" burst 256kb latency 50ms; }

# launch openmpi|mpich HOSTS COMMAND...: one task on each of the hosts, which commas part.
launch() {
  if [[ $1 == openmpi ]]; then
    timeout "${launch_seconds:-300}" mpirun.openmpi --allow-run-as-root \
      --mca plm_rsh_agent "$PWD/enter" --mca plm_rsh_no_tree_spawn 1 --mca pml ob1 \
      --mca btl tcp,self --bind-to none --host "$2" --map-by ppr:1:node "${@:3}"
  else
    UCX_TLS=tcp,self timeout "${launch_seconds:-300}" mpirun.mpich -launcher ssh \
      -launcher-exec "$PWD/enter" -iface switch -genv MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE eth0 \
      -hosts "$2" -ppn 1 "${@:3}"
  fi
}
