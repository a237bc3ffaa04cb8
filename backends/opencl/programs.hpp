#pragma once

#include <map>
#include <optional>
#include <string>

#include "backends/device.hpp"
#include "backends/opencl/api.hpp"
#include "backends/opencl/program_cache.hpp"

namespace gpubench::opencl {

struct BuiltKernel final : Resource {
  cl::Kernel kernel;
  std::size_t argument_count = 0;
  std::size_t max_threads = 0;
  /// NVIDIA's driver ignores a buffer whose handle the argument already has, even when that was the
  /// handle of a buffer that is gone. The launch then fails.
  bool keeps_stale_buffers = false;
};

/// A failed build throws DriverError with `name` and the compiler's log.
cl::Program build_source(const cl::Context& context, const cl::Device& device,
                         const std::string& source, const std::string& options,
                         const std::string& name);

/// What the driver takes back through `load_binary`.
std::string binary_of(const cl::Program& program);
cl::Program load_binary(const cl::Context& context, const cl::Device& device,
                        const std::string& binary);

/// Why a device can run none of the kernels of kernels/portable/ and kernels/opencl/. Empty when it
/// can.
std::string kernel_obstacle(const cl::Device& device);

/// Builds one device's kernels from their embedded source, each program once.
class Programs {
 public:
  Programs(cl::Context context, cl::Device device, const DeviceInfo& info);

  /// Throws Skip when the device lacks what the kernel needs.
  const Kernel& kernel(const KernelSpec& spec);

 private:
  const cl::Program& program(const std::string& file, const std::string& options);

  cl::Context context_;
  cl::Device device_;
  std::string device_options_;
  std::optional<ProgramCache> cache_;
  std::map<std::string, cl::Program> programs_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace gpubench::opencl
