#include "backends/opencl/programs.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "kernels/sources.hpp"

namespace gpubench::opencl {

cl::Program build_source(const cl::Context& context, const cl::Device& device,
                         const std::string& source, const std::string& options,
                         const std::string& name) {
  auto program = create<cl::Program>("clCreateProgramWithSource", context, source, false);
  const cl_int status = clBuildProgram(program(), 1, &device(), options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
    throw DriverError{
        fmt::format("clBuildProgram failed for {}: {}", name, trim(log).substr(0, 2000))};
  }
  check(status, "clBuildProgram");
  return program;
}

std::string binary_of(const cl::Program& program) {
  cl_int status = CL_SUCCESS;
  const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>(&status);
  check(status, "clGetProgramInfo");
  return {binaries.at(0).begin(), binaries.at(0).end()};
}

cl::Program load_binary(const cl::Context& context, const cl::Device& device,
                        const std::string& binary) {
  const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  cl_int binary_status = CL_SUCCESS;
  cl_int status = CL_SUCCESS;
  cl::Program program{
      clCreateProgramWithBinary(context(), 1, &device(), &size, &start, &binary_status, &status)};
  check(status, "clCreateProgramWithBinary");
  check(clBuildProgram(program(), 1, &device(), "", nullptr, nullptr), "clBuildProgram");
  return program;
}

std::string kernel_obstacle(const cl::Device& device) {
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) {
    return "this driver has no compiler";
  }
  if (api_level(device) == 10) return "the kernels need OpenCL 1.1, and this device has 1.0";
  const bool has_int64 = device.getInfo<CL_DEVICE_PROFILE>() != "EMBEDDED_PROFILE" ||
                         has_extension(device, "cles_khr_int64");
  return has_int64 ? "" : "the kernels need 64-bit integers, which this embedded profile lacks";
}

Programs::Programs(cl::Context context, cl::Device device, const DeviceInfo& info)
    : context_{std::move(context)},
      device_{std::move(device)},
      device_options_{info.is_cpu() ? "-w -DCPU_DEVICE" : "-w"} {
  // Other drivers have caches of their own, and PoCL compiles much more when asked for a binary.
  if (device_.getInfo<CL_DEVICE_VENDOR_ID>() == amd_vendor_id) {
    cache_.emplace(environment("GPUBENCH_PROGRAM_CACHE"));
  }
}

const cl::Program& Programs::program(const std::string& file, const std::string& options) {
  const std::string key = file + options;
  if (const auto built = programs_.find(key); built != programs_.end()) return built->second;

  const std::string obstacle = kernel_obstacle(device_);
  if (!obstacle.empty()) throw Skip{obstacle};
  const std::string source = fmt::format(
      "{}\n#line 1\n{}", kernels::source_text("opencl/dialect.cl"), kernels::source_text(file));
  const std::string recipe = device_.getInfo<CL_DEVICE_NAME>() + options + source;
  if (const auto binary = cache_ ? cache_->find(recipe) : std::nullopt) {
    return programs_[key] = load_binary(context_, device_, *binary);
  }
  const cl::Program built = build_source(context_, device_, source, options, file);
  if (cache_) cache_->add(recipe, binary_of(built));
  return programs_[key] = built;
}

const Kernel& Programs::kernel(const KernelSpec& spec) {
  std::string options = device_options_;
  for (const auto& [name, value] : spec.parameters) {
    options += fmt::format(" -D{}={}", name, value.text());
  }
  if (spec.warp_exchange) {
    const bool is_3 = device_.getInfo<CL_DEVICE_VERSION>().starts_with("OpenCL 3");
    options += is_3 ? " -DWARP_EXCHANGE -cl-std=CL3.0" : " -DWARP_EXCHANGE -cl-std=CL2.0";
  }
  const std::string key = spec.file + " " + spec.name + options;
  if (const auto built = kernels_.find(key); built != kernels_.end()) return built->second;

  if (spec.rounds_to_nearest &&
      (device_.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_ROUND_TO_NEAREST) == 0) {
    throw Skip{"this device rounds towards zero, so the host cannot check its arithmetic"};
  }

  auto built = std::make_unique<BuiltKernel>();
  built->kernel =
      create<cl::Kernel>("clCreateKernel", program(spec.file, options), spec.name.c_str());
  built->argument_count = built->kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  built->max_threads = built->kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
  built->keeps_stale_buffers = device_.getInfo<CL_DEVICE_VENDOR_ID>() == nvidia_vendor_id;
  if (built->kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_) >
      device_.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()) {
    throw Skip{"the device has too little shared memory for this kernel"};
  }
  return kernels_.emplace(key, Kernel{std::move(built)}).first->second;
}

}  // namespace gpubench::opencl
