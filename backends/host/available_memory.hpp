#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace gpubench {

/// The host memory that this process can still take: what the machine has available, or less when
/// a cgroup (version 1 or 2) has a limit. `root` is where /proc and /sys are.
std::size_t available_host_memory(const std::filesystem::path& root = "/");

/// This process's, in bytes.
struct ProcessMemory {
  std::int64_t resident = 0;
  std::int64_t reserved = 0;   ///< Its private data, touched or not.
  std::int64_t heap_used = 0;  ///< What malloc has handed out of its arenas ...
  std::int64_t heap_free = 0;  ///< ... and what it keeps for later.
};
ProcessMemory process_memory();

}  // namespace gpubench
