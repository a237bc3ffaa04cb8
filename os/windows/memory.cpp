#include "os/memory.hpp"

#include <malloc.h>

#include <algorithm>

#include "os/windows/native.hpp"
// It needs windows.h first.
#include <psapi.h>

namespace gpubench::os {
namespace {

/// Windows counts CPUs in groups of 64, and a thread keeps to one group.
constexpr std::size_t group_size = 64;

CpuSet cpus_in(const GROUP_AFFINITY& group) {
  return CpuSet{group.Mask} << group_size * group.Group;
}

}  // namespace

std::span<std::byte> map_pages(std::size_t bytes, Pages kind) {
  // Large pages need a privilege that users do not have.
  void* start = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (!succeeded(start != nullptr)) return {};
  for (std::size_t at = 0; kind == Pages::resident && at < bytes; at += 4096) {
    static_cast<volatile char*>(start)[at] = 0;
  }
  return {static_cast<std::byte*>(start), bytes};
}

void unmap_pages(std::span<std::byte> pages) { VirtualFree(pages.data(), 0, MEM_RELEASE); }

void trim_heap() { _heapmin(); }

ProcessMemory process_memory() {
  PROCESS_MEMORY_COUNTERS counts{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counts, sizeof counts);
  return {.resident = static_cast<std::int64_t>(counts.WorkingSetSize),
          .reserved = static_cast<std::int64_t>(counts.PagefileUsage)};
}

std::optional<std::size_t> available_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
  GlobalMemoryStatusEx(&status);
  return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

std::size_t online_cpus() { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

CpuSet thread_cpus() {
  GROUP_AFFINITY group{};
  GetThreadGroupAffinity(GetCurrentThread(), &group);
  return cpus_in(group);
}

bool keep_thread_to(const CpuSet& cpus) {
  for (WORD number = 0; number < cpus.size() / group_size; ++number) {
    const CpuSet within = cpus >> group_size * number & CpuSet{~0ULL};
    if (within.none()) continue;
    const GROUP_AFFINITY group{.Mask = within.to_ullong(), .Group = number};
    return SetThreadGroupAffinity(GetCurrentThread(), &group, nullptr) != 0;
  }
  return false;
}

CpuSet cpus_of_node(int node) {
  GROUP_AFFINITY group{};
  return GetNumaNodeProcessorMaskEx(static_cast<USHORT>(node), &group) != 0 ? cpus_in(group)
                                                                            : CpuSet{};
}

std::vector<int> usable_numa_nodes() {
  ULONG highest = 0;
  GetNumaHighestNodeNumber(&highest);
  std::vector<int> nodes;
  for (int node = 0; node <= static_cast<int>(highest); ++node) {
    if (cpus_of_node(node).any()) nodes.push_back(node);
  }
  return nodes;
}

// Windows has no policy for a thread. It takes pages from the node on which the thread runs.
bool prefer_memory_of(std::optional<int> /*node*/) { return false; }

}  // namespace gpubench::os
