#pragma once

#include "core/device_info.hpp"

namespace gpubench::imports {

/// Sets `kind` and `emulated` from a device's name, and else from its driver, runtime and back end,
/// since most files do not state them. What is not recognised stays an `accelerator`.
void infer_kind(DeviceInfo& device);

}  // namespace gpubench::imports
