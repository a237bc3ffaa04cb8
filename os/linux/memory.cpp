#include "os/memory.hpp"

#include <malloc.h>
#include <numa.h>
#include <numaif.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <fstream>
#include <memory>

namespace gpubench::os {
namespace {

using Bitmask = std::unique_ptr<bitmask, decltype(&numa_bitmask_free)>;

}  // namespace

std::span<std::byte> map_pages(std::size_t bytes, Pages kind) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (kind == Pages::resident ? MAP_POPULATE : 0);
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (start == MAP_FAILED) return {};
  if (kind == Pages::huge) madvise(start, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(start), bytes};
}

void unmap_pages(std::span<std::byte> pages) { munmap(pages.data(), pages.size()); }

void trim_heap() { malloc_trim(0); }

ProcessMemory process_memory() {
  std::array<std::int64_t, 6> pages{};
  std::ifstream counts{"/proc/self/statm"};
  for (std::int64_t& count : pages) counts >> count;
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();
#endif
  return {.resident = pages[1] * getpagesize(),
          .reserved = pages[5] * getpagesize(),
          .heap_used = static_cast<std::int64_t>(heap.uordblks),
          .heap_free = static_cast<std::int64_t>(heap.fordblks)};
}

std::optional<std::size_t> available_memory() { return std::nullopt; }

std::size_t online_cpus() { return sysconf(_SC_NPROCESSORS_ONLN); }

CpuSet thread_cpus() {
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  return std::bit_cast<CpuSet>(cpus);
}

bool keep_thread_to(const CpuSet& cpus) {
  const auto wanted = std::bit_cast<cpu_set_t>(cpus);
  return sched_setaffinity(0, sizeof wanted, &wanted) == 0;
}

// numa_available() is no guide here: it fails wherever memory policy calls are refused, as in most
// containers, while the topology and CPU affinity still work.

CpuSet cpus_of_node(int node) {
  CpuSet cpus;
  const Bitmask on_node{numa_allocate_cpumask(), numa_bitmask_free};
  if (node > numa_max_node() || numa_node_to_cpus(node, on_node.get()) != 0) return cpus;
  for (unsigned cpu = 0; cpu < cpus.size(); ++cpu) {
    cpus[cpu] = numa_bitmask_isbitset(on_node.get(), cpu) != 0;
  }
  return cpus;
}

std::vector<int> usable_numa_nodes() {
  std::vector<int> nodes;
  for (int node = 0; node <= numa_max_node() && numa_all_nodes_ptr != nullptr; ++node) {
    // A node with no CPUs is a device's memory, as on Grace Hopper.
    if (numa_bitmask_isbitset(numa_all_nodes_ptr, node) != 0 && cpus_of_node(node).any()) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

bool prefer_memory_of(std::optional<int> node) {
  if (!node) return set_mempolicy(MPOL_DEFAULT, nullptr, 0) == 0;
  if (*node >= numa_num_possible_nodes()) return false;
  // Preferred, not bound: a full node then costs speed, where binding would get the worker killed.
  const Bitmask nodes{numa_allocate_nodemask(), numa_bitmask_free};
  numa_bitmask_setbit(nodes.get(), *node);
  return set_mempolicy(MPOL_PREFERRED, nodes->maskp, nodes->size + 1) == 0;
}

}  // namespace gpubench::os
