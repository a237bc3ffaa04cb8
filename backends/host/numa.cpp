#include "backends/host/numa.hpp"

#include <numa.h>
#include <numaif.h>

namespace gpubench {
namespace {

using Bitmask = std::unique_ptr<bitmask, decltype(&numa_bitmask_free)>;

/// Only the CPUs that the job was given: a binding must not leave a batch system's allocation.
cpu_set_t cpus_of_node(int node, const cpu_set_t& allowed) {
  cpu_set_t cpus{};
  const Bitmask on_node{numa_allocate_cpumask(), numa_bitmask_free};
  // Where sysfs is hidden, a node's CPUs are unknown, and only its memory can be asked for.
  if (node > numa_max_node() || numa_node_to_cpus(node, on_node.get()) != 0) return cpus;
  for (unsigned cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (numa_bitmask_isbitset(on_node.get(), cpu) != 0 && CPU_ISSET(cpu, &allowed)) {
      CPU_SET(cpu, &cpus);
    }
  }
  return cpus;
}

}  // namespace

// numa_available() is no guide here: it fails wherever memory policy calls are refused, as in most
// containers, while the topology and CPU affinity still work.

std::vector<int> usable_numa_nodes() {
  std::vector<int> nodes;
  for (int node = 0; node <= numa_max_node(); ++node) {
    const bool allowed =
        numa_all_nodes_ptr != nullptr &&
        numa_bitmask_isbitset(numa_all_nodes_ptr, static_cast<unsigned>(node)) != 0;
    // A node with no CPUs is a device's memory, as on Grace Hopper.
    const Bitmask cpus{numa_allocate_cpumask(), numa_bitmask_free};
    if (allowed && numa_node_to_cpus(node, cpus.get()) == 0 &&
        numa_bitmask_weight(cpus.get()) > 0) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

NumaBinding::NumaBinding(std::optional<int> node) {
  if (!node || *node >= numa_num_possible_nodes()) return;
  sched_getaffinity(0, sizeof previous_cpus_, &previous_cpus_);
  // Where the policy below is refused, first touch from these CPUs places the pages.
  const cpu_set_t cpus = cpus_of_node(*node, previous_cpus_);
  runs_on_node_ = sched_setaffinity(0, sizeof cpus, &cpus) == 0;

  // Preferred, not bound: a full node then costs speed, where binding would get the worker killed.
  const Bitmask nodes{numa_allocate_nodemask(), numa_bitmask_free};
  numa_bitmask_setbit(nodes.get(), static_cast<unsigned>(*node));
  memory_on_node_ = set_mempolicy(MPOL_PREFERRED, nodes->maskp, nodes->size + 1) == 0;
}

NumaBinding::~NumaBinding() {
  if (memory_on_node_) set_mempolicy(MPOL_DEFAULT, nullptr, 0);
  if (runs_on_node_) sched_setaffinity(0, sizeof previous_cpus_, &previous_cpus_);
}

}  // namespace gpubench
