#pragma once

#include "backends/host/platform.hpp"
#include "core/topology.hpp"

namespace gpubench {

/// From sysfs and the kernel log alone, so that it needs no driver.
Topology read_topology(const std::filesystem::path& root = system_root());

}  // namespace gpubench
