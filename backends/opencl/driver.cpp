
#include <cstdlib>
#include <deque>
#include <memory>
#include <optional>

#include "backends/driver_call.hpp"
#include "backends/host/novel_kernel.hpp"
#include "backends/host/pages.hpp"
#include "backends/host/pci.hpp"
#include "backends/opencl/api.hpp"
#include "backends/opencl/clblast.hpp"
#include "backends/opencl/command_queue.hpp"
#include "backends/opencl/describe.hpp"
#include "backends/opencl/fabric.hpp"
#include "backends/opencl/memory.hpp"
#include "backends/opencl/programs.hpp"
#include "core/error.hpp"
#include "os/memory.hpp"
#include "os/process.hpp"

namespace gpubench::opencl {
namespace {

/// DriverCall::compile. Throws Skip for a device that has no compiler.
class Compilation final : public PreparedCall {
 public:
  explicit Compilation(const cl::CommandQueue& queue)
      : queue_{queue},
        context_{queue.getInfo<CL_QUEUE_CONTEXT>()},
        device_{queue.getInfo<CL_QUEUE_DEVICE>()} {
    if (const std::string obstacle = kernel_obstacle(device_); !obstacle.empty()) {
      throw Skip{obstacle};
    }
  }

  // Some drivers, such as PoCL, leave the machine code to the first launch.
  void make() override {
    const cl::Program program =
        build_source(context_, device_, source_.opencl_c(), "", NovelKernel::name);
    auto kernel = create<cl::Kernel>("clCreateKernel", program, NovelKernel::name);
    cl_uint word = first_word;
    const auto buffer = create<cl::Buffer>("clCreateBuffer", context_,
                                           cl_mem_flags{CL_MEM_COPY_HOST_PTR}, sizeof word, &word);
    check(kernel.setArg(0, buffer), "clSetKernelArg");
    check(queue_.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1), "clEnqueueNDRangeKernel");
    check(queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof word, &word), "clEnqueueReadBuffer");
    answer_ = word;
  }

  void undo() override {
    source_ = {};
    answer_.reset();
  }

  bool works() override { return answer_ == source_.answer(first_word); }

 private:
  static constexpr cl_uint first_word = 1;

  cl::CommandQueue queue_;
  cl::Context context_;
  cl::Device device_;
  NovelKernel source_;
  std::optional<std::uint32_t> answer_;
};

class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(const cl::Device& device)
      : device_{device},
        info_{describe_device(device)},
        context_{create<cl::Context>("clCreateContext", device, nullptr, nullptr, nullptr)},
        programs_{context_, device, info_} {
    queue(1);
    if (info_.kind == DeviceKind::fpga) fabric_.emplace(context_, device, info_, queues_);
  }

  const DeviceInfo& info() const override { return info_; }
  Conditions conditions() override { return PciDevice{info_.pci}.conditions(); }

  Queue& queue(int index) override {
    while (std::ssize(queues_) <= index) queues_.emplace_back(context_, device_);
    return queues_.at(static_cast<std::size_t>(index));
  }

  // OpenCL cannot tell what is free. Leave room for the driver and a display.
  std::size_t free_memory() override {
    return static_cast<std::size_t>(info_.memory_bytes) / 8 * 7;
  }

  Buffer allocate(std::size_t bytes, Memory memory) override {
    if (fabric_) return fabric_->allocate(bytes, std::nullopt);
    return {std::make_unique<Allocation>(home(), info_, bytes, memory), bytes};
  }

  HostBuffer allocate_host(std::size_t bytes, HostMemory memory) override {
    if (fabric_) fabric_->prepare_memory();
    return memory == HostMemory::pinned ? allocate_pinned(home(), bytes) : allocate_pageable(bytes);
  }

  bool owns(const Buffer& buffer) override {
    cl_context owner = nullptr;
    check(clGetMemObjectInfo(object_of(buffer)(), CL_MEM_CONTEXT, sizeof(cl_context),
                             static_cast<void*>(&owner), nullptr),
          "clGetMemObjectInfo");
    return owner == context_();
  }

  std::unique_ptr<PreparedCall> prepare(DriverCall call, Pointee /*pointee*/) override {
    if (call != DriverCall::compile) throw Skip{"OpenCL has no such call"};
    return std::make_unique<Compilation>(home());
  }

  const Kernel& kernel(const KernelSpec& spec) override {
    return fabric_ ? fabric_->kernel(spec.name) : programs_.kernel(spec);
  }

  bool fits(const Kernel& kernel, std::size_t threads) override {
    return threads <= kernel.as<BuiltKernel>().max_threads;
  }

  std::optional<std::size_t> resident_blocks(const Kernel& /*kernel*/,
                                             const Grid& /*grid*/) override {
    return std::nullopt;
  }

  bool set_peer_access(Device& peer, bool enabled) override {
    const auto& other = dynamic_cast<OpenClDevice&>(peer);
    const PeerCopy copy = enabled ? peer_copy_between(device_, other.device_) : nullptr;
    for (CommandQueue& it : queues_) it.set_peer_copy(other.context_, copy);
    return copy != nullptr;
  }

  GemmPlan plan_library_gemm(const GemmProblem& problem) override {
    return plan_clblast(home(), problem);
  }

  Fpga* fpga() override { return fabric_ ? &*fabric_ : nullptr; }

 private:
  const cl::CommandQueue& home() const { return queues_.front().native(); }

  cl::Device device_;
  DeviceInfo info_;
  cl::Context context_;
  Programs programs_;
  std::optional<Fabric> fabric_;
  std::deque<CommandQueue> queues_;
};

/// Left to the scheduler, two of PoCL's threads often share a core for the length of a kernel,
/// which halves a figure. PoCL pins thread i to CPU i, so this is only for a process that may use
/// them all.
void ask_pocl_to_pin_threads() {
  if (os::thread_cpus().count() == os::online_cpus()) {
    os::set_default_variable("POCL_AFFINITY", "1");
  }
}

/// The supervisor shows each worker one ICD, which may still have several platforms.
class OpenClDriver final : public Driver {
 public:
  OpenClDriver() {
    ask_pocl_to_pin_threads();
    // For CLBlast's kernels, which are not ours to keep. ROCm's first cache is off by default.
    os::set_default_variable("AMD_COMGR_CACHE", "1");
    std::vector<cl::Platform> platforms;
    const cl_int status = cl::Platform::get(&platforms);
    if (status == CL_PLATFORM_NOT_FOUND_KHR) {
      throw DriverError{"it offers no platform: its library did not load, or found no hardware."};
    }
    check(status, "clGetPlatformIDs");
    for (const cl::Platform& platform : platforms) {
      std::vector<cl::Device> found;
      const cl_int listed = platform.getDevices(CL_DEVICE_TYPE_ALL, &found);
      if (listed != CL_DEVICE_NOT_FOUND) check(listed, "clGetDeviceIDs");
      devices_.insert(devices_.end(), found.begin(), found.end());
    }
  }

  int device_count() override { return static_cast<int>(devices_.size()); }
  DeviceInfo describe(int index) override { return describe_device(device(index)); }
  std::unique_ptr<Device> open(int index) override {
    return std::make_unique<OpenClDevice>(device(index));
  }

 private:
  const cl::Device& device(int index) const {
    if (std::cmp_greater_equal(index, devices_.size())) {
      throw DriverError{"the driver no longer lists this device."};
    }
    return devices_[static_cast<std::size_t>(index)];
  }

  std::vector<cl::Device> devices_;
};

}  // namespace
}  // namespace gpubench::opencl

std::unique_ptr<gpubench::Driver> gpubench::load_driver() {
  return std::make_unique<opencl::OpenClDriver>();
}
