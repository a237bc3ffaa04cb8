#pragma once

#include <cstddef>
#include <filesystem>

namespace gpubench {

/// The host memory that this process can still take: what the machine has available, or less when
/// a cgroup (version 1 or 2) has a limit. `root` is where /proc and /sys are.
std::size_t available_host_memory(const std::filesystem::path& root = "/");

}  // namespace gpubench
