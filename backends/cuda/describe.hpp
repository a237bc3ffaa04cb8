#pragma once

#include <string>

#include "core/device_info.hpp"

namespace gpubench::cuda {

/// The newest CUDA that the driver supports, such as 12040; 0 when there is no driver.
int driver_cuda_version();

/// "12.4" for 12040.
std::string version_text(int version);

/// 90 for sm_90.
int capability_of(int ordinal);

/// False where the driver cannot be asked.
bool lacks_multicast(int ordinal);

/// The newest major release of CUDA whose libraries run on this driver and on every card.
int newest_usable_version();

/// What the runtime knows of a device. It makes no context and opens no library.
DeviceInfo describe_device(int ordinal);

/// Whether Windows schedules the card and pages its memory, as it does under WSL2 too.
bool uses_wddm(int ordinal);

}  // namespace gpubench::cuda
