#pragma once

#include <memory>

#include "backends/driver_call.hpp"
#include "backends/opencl/api.hpp"

namespace gpubench::opencl {

/// DriverCall::compile. Throws Skip for a device that has no compiler.
std::unique_ptr<PreparedCall> prepare_compilation(const cl::CommandQueue& queue);

}  // namespace gpubench::opencl
