#include "backends/opencl/fabric.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/opencl/memory.hpp"
#include "backends/opencl/programs.hpp"
#include "core/error.hpp"

namespace gpubench::opencl {

Fabric::Fabric(cl::Context context, cl::Device device, const DeviceInfo& info,
               std::deque<CommandQueue>& queues)
    : context_{std::move(context)},
      device_{std::move(device)},
      info_{info},
      queues_{queues},
      bitstreams_{fpga::bitstreams_for(info)} {}

cl::Program Fabric::program_with(const fpga::Bitstream& bitstream) {
  try {
    return load_binary(context_, device_, bitstream.bytes());
  } catch (const DriverError& error) {
    throw DriverError{fmt::format(
        "the driver refused {}: {} It may be damaged, or built for another board or version of "
        "its shell, or another process may hold the board.",
        bitstream.path, error.what())};
  }
}

Fields Fabric::load(fpga::Group group) {
  if (loaded_ && holds(group)) return loaded_->parameters;
  const auto given = std::ranges::find(bitstreams_, group,
                                       [](const fpga::Bitstream& it) { return it.design.group; });
  const bool is_given = given != bitstreams_.end();
  if (!is_given && info_.has(Feature::no_compiler)) {
    throw Skip{fpga::missing_bitstream(name_of(group))};
  }

  // XRT refuses a program while anything of the last one is still held.
  for (CommandQueue& queue : queues_) {
    queue.wait();
    queue.release_holds();
  }
  loaded_.reset();
  kernels_.clear();
  program_ = cl::Program{};

  const fpga::Design design = is_given ? given->design : fpga::emulated_design(group);
  if (!is_given && !compiled_.contains(group)) {
    compiled_[group] = build_source(context_, device_, design.source(), "", name_of(group));
  }
  program_ = is_given ? program_with(*given) : compiled_.at(group);
  stamp_ = design.stamp();
  create_kernel(stamp_);  // A runtime can be told to keep what the board already holds.
  loaded_ = design;
  return design.parameters;
}

cl::Kernel Fabric::create_kernel(const std::string& name) const {
  return create<cl::Kernel>("clCreateKernel for " + name, program_, name.c_str());
}

const Kernel& Fabric::kernel(const std::string& name) {
  if (!loaded_) throw std::logic_error{"no group of kernels is loaded"};
  if (!kernels_.contains(name)) {
    auto built = std::make_unique<BuiltKernel>();
    built->kernel = create_kernel(name);
    built->max_threads = 1;
    kernels_.emplace(name, Kernel{std::move(built)});
  }
  return kernels_.at(name);
}

void Fabric::prepare_memory() {
  if (!info_.has(Feature::lazy_buffers) || loaded_) return;
  load(bitstreams_.empty() ? fpga::Group::probes : bitstreams_.front().design.group);
}

Buffer Fabric::allocate(std::size_t bytes, std::optional<std::size_t> bank) {
  prepare_memory();
  const bool is_xrt = info_.has(Feature::lazy_buffers);
  // CL_CHANNEL_1_INTELFPGA and its successors. The emulator has no banks.
  const cl_mem_flags flags =
      bank && !is_xrt && info_.has(Feature::no_compiler) ? (*bank + 1) << 16 : 0;
  auto allocation =
      std::make_unique<Allocation>(queues_.front().native(), info_, bytes, Memory::plain, flags);
  if (is_xrt) make_resident(allocation->object(), bank.value_or(0));
  return {std::move(allocation), bytes};
}

std::string Fabric::compile(const std::string& source) {
  return binary_of(build_source(context_, device_, source, "", "the source"));
}

/// Until then, XRT's copies stay in the host's memory, and cross no link.
void Fabric::make_resident(const cl::Buffer& buffer, std::size_t bank) {
  const cl::CommandQueue& queue = queues_.front().native();
  // XRT takes the bank from the first argument that a buffer is set as. A kernel holds on to its
  // arguments, so this one is not kept.
  cl::Kernel anchor = create_kernel(stamp_);
  check(anchor.setArg(static_cast<cl_uint>(bank), buffer), "clSetKernelArg");
  check(clEnqueueMigrateMemObjects(queue(), 1, &buffer(), CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                   0, nullptr, nullptr),
        "clEnqueueMigrateMemObjects");
  check(queue.finish(), "clFinish");
}

}  // namespace gpubench::opencl
