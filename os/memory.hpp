#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

/// Pages, memory counts and NUMA.
namespace gpubench::os {

enum class Pages : std::uint8_t {
  untouched,
  resident,
  huge,  ///< A request only: where there are none, ordinary ones serve.
};
/// Straight from the kernel. Empty when there is no memory.
std::span<std::byte> map_pages(std::size_t bytes, Pages kind);
void unmap_pages(std::span<std::byte> pages);

/// Hands what malloc keeps for later back to the kernel.
void trim_heap();

/// This process's, in bytes.
struct ProcessMemory {
  std::int64_t resident = 0;
  std::int64_t reserved = 0;   ///< Its private data, touched or not.
  std::int64_t heap_used = 0;  ///< What malloc has handed out of its arenas ...
  std::int64_t heap_free = 0;  ///< ... and what it keeps for later.
};
ProcessMemory process_memory();

/// What the machine can give without swapping. Nothing where /proc/meminfo has to tell.
std::optional<std::size_t> available_memory();

using CpuSet = std::bitset<1024>;
std::size_t online_cpus();
CpuSet thread_cpus();
bool keep_thread_to(const CpuSet& cpus);
/// None where that is unknown.
CpuSet cpus_of_node(int node);

/// The nodes whose memory this process may use. Empty when the kernel has no NUMA.
std::vector<int> usable_numa_nodes();
/// For this thread's new pages, or with no node wherever they are first touched.
bool prefer_memory_of(std::optional<int> node);

}  // namespace gpubench::os
