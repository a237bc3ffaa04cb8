#pragma once

#include <optional>

#include "os/memory.hpp"

namespace gpubench {

/// One batch of operations, as each clock saw it.
struct Reading {
  double host_seconds = 0;  ///< With the wait for the device.
  std::optional<double> device_seconds;
  double queueing_seconds = 0;  ///< The part of the host's time in which it was still queueing.
  os::ProcessMemory memory;     ///< Afterwards.
};

}  // namespace gpubench
