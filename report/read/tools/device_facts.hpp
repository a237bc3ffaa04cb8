#pragma once

#include <string>
#include <string_view>

#include "core/device_info.hpp"

namespace gpubench::imports {

/// Takes a line of a tool's description of a device, such as "Bus Width: 128 bits", if it is a
/// fact that findings use. `key` is the `slug` of its label.
void read_device_fact(const std::string& key, std::string_view text, DeviceInfo& device);

}  // namespace gpubench::imports
