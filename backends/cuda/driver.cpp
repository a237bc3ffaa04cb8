#include <algorithm>
#include <map>

#include "backends/cuda/calls/calls.hpp"
#include "backends/cuda/cublaslt.hpp"
#include "backends/cuda/cublaslt_library.hpp"
#include "backends/cuda/describe.hpp"
#include "backends/cuda/listed_gpus.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/nccl.hpp"
#include "backends/cuda/nccl_library.hpp"
#include "backends/cuda/sensors.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/host/pages.hpp"
#include "backends/host/pci.hpp"
#include "core/text.hpp"

namespace gpubench::cuda {
namespace {

/// The name that kernels/cuda/compiled.cu gives to a kernel.
std::string compiled_name(const KernelSpec& spec) {
  std::vector<std::string> values;
  for (const auto& [name, value] : spec.parameters) values.push_back(value.text());
  return values.empty() ? spec.name : spec.name + "<" + join(values, ", ") + ">";
}

/// Only NVLink carries atomics, and a bridge joins only a pair of the cards.
bool is_linked_to_all(int ordinal, int device_count) {
  for (int other = 0; other < device_count; ++other) {
    int has_atomics = 0;
    if (other == ordinal) continue;
    if (cudaDeviceGetP2PAttribute(&has_atomics, cudaDevP2PAttrNativeAtomicSupported, ordinal,
                                  other) != cudaSuccess ||
        has_atomics == 0) {
      return false;
    }
  }
  return true;
}

/// It makes no context. A card that gives no answer is reported when its own turn comes.
bool lacks_peer_path(int ordinal, int device_count) {
  for (int other = 0; other < device_count; ++other) {
    int possible = 0;
    if (other != ordinal && cudaDeviceCanAccessPeer(&possible, ordinal, other) == cudaSuccess &&
        possible == 0) {
      return true;
    }
  }
  return false;
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal)
      : ordinal_{ordinal},
        info_{describe_device(ordinal)},
        streams_{Stream{ordinal}, Stream{ordinal}} {}

  const DeviceInfo& info() const override { return info_; }

  Conditions conditions() override {
    if (!sensors_) sensors_.emplace(info_.uuid, PciDevice{info_.pci});
    return sensors_->read();
  }

  Queue& queue(int index) override { return streams_.at(static_cast<std::size_t>(index)); }

  std::size_t free_memory() override {
    make_current();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return free;
  }

  Buffer allocate(std::size_t bytes, Memory memory) override {
    make_current();
    return {std::make_unique<Allocation>(ordinal_, bytes, memory), bytes};
  }

  HostBuffer allocate_host(std::size_t bytes, HostMemory memory) override {
    if (memory == HostMemory::pageable) return allocate_pageable(bytes);
    make_current();
    // Small pinned allocations come from a pool, and need not start on a page.
    constexpr std::size_t page = 4096;
    std::size_t room = bytes % page == 0 && bytes >= 512 * page ? bytes : bytes + page;
    auto pinned = std::make_unique<Allocation>(ordinal_, room, Memory::mapped);
    void* start = pinned->address();
    std::align(page, bytes, start, room);
    return {std::move(pinned), {static_cast<std::byte*>(start), bytes}};
  }

  bool owns(const Buffer& buffer) override {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address_of(buffer)), "cudaPointerGetAttributes");
    return attributes.type == cudaMemoryTypeDevice && attributes.device == ordinal_;
  }

  std::unique_ptr<PreparedCall> prepare(DriverCall call, Pointee pointee) override {
    return prepare_call(call, pointee, streams_.front(), ordinal_);
  }

  const Kernel& kernel(const KernelSpec& spec) override {
    const std::string name = compiled_name(spec);
    if (!kernels_.contains(name)) {
      make_current();
      kernels_.emplace(name, std::make_unique<LoadedKernel>(name, ordinal_));
    }
    return kernels_.at(name);
  }

  bool fits(const Kernel& kernel, std::size_t threads) override {
    return std::cmp_less_equal(threads, kernel.as<LoadedKernel>().most_threads());
  }

  std::optional<std::size_t> resident_blocks(const Kernel& kernel, const Grid& grid) override {
    make_current();
    return kernel.as<LoadedKernel>().resident_blocks(grid);
  }

  bool set_peer_access(Device& peer, bool enabled) override {
    const int other = dynamic_cast<CudaDevice&>(peer).ordinal_;
    int possible = 0;
    check(cudaDeviceCanAccessPeer(&possible, ordinal_, other), "cudaDeviceCanAccessPeer");
    if (possible == 0) return false;
    // Only the driver knows how things stand, since NCCL turns access on too, and leaves it so.
    make_current();
    const cudaError_t status =
        enabled ? cudaDeviceEnablePeerAccess(other, 0) : cudaDeviceDisablePeerAccess(other);
    // Without NVSwitch, a card has eight peers at most.
    if (status == cudaErrorPeerAccessAlreadyEnabled || status == cudaErrorPeerAccessNotEnabled ||
        status == cudaErrorTooManyPeers) {
      cudaGetLastError();
    } else {
      check(status, enabled ? "cudaDeviceEnablePeerAccess" : "cudaDeviceDisablePeerAccess");
    }
    return enabled && status != cudaErrorTooManyPeers;
  }

  GemmPlan plan_library_gemm(const GemmProblem& problem) override {
    make_current();
    if (!cublaslt_) cublaslt_.emplace(ordinal_);
    return cublaslt_->plan(problem);
  }

  int ordinal() const { return ordinal_; }

 private:
  void make_current() const { streams_.front().current(); }

  int ordinal_;
  DeviceInfo info_;
  std::array<Stream, 2> streams_;
  std::map<std::string, Kernel> kernels_;
  // Made on first use, so that their start-up is not part of the context's.
  std::optional<Sensors> sensors_;
  std::optional<CublasLt> cublaslt_;
};

std::vector<int> ordinals_of(std::span<Device* const> devices) {
  std::vector<int> ordinals;
  for (Device* device : devices) ordinals.push_back(dynamic_cast<CudaDevice&>(*device).ordinal());
  return ordinals;
}

std::vector<cudaStream_t> streams_of(std::span<Device* const> devices) {
  std::vector<cudaStream_t> streams;
  for (Device* device : devices) {
    streams.push_back(dynamic_cast<Stream&>(device->queue(0)).current());
  }
  return streams;
}

class CudaDriver final : public Driver {
 public:
  int device_count() override {
    int count = 0;
    check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
    return count;
  }

  DeviceInfo describe(int index) override {
    DeviceInfo info = describe_device(index);
    const Sensors sensors{info.uuid, PciDevice{info.pci}};
    info.driver = sensors.driver_version().value_or(info.driver);
    info.conditions = sensors.read_idle();
    if (sensors.has_nvlink() && !info.slice) {
      if (is_linked_to_all(index, device_count())) info.features.push_back(Feature::nvlink);
      info.lacks_multicast = lacks_multicast(index);
    }
    info.lacks_peer_path = lacks_peer_path(index, device_count());
    info.gemm_libraries = {describe_cublaslt(info.gemm_libraries.at(0))};
    info.collective_library = describe_nccl();
    return info;
  }

  std::unique_ptr<Device> open(int index) override { return std::make_unique<CudaDevice>(index); }

  std::unique_ptr<Communicator> connect(std::span<Device* const> ranks) override {
    return std::make_unique<NcclCommunicator>(ordinals_of(ranks), streams_of(ranks));
  }

  std::string new_communicator_id() override { return NcclCommunicator::new_id(); }

  std::vector<std::unique_ptr<Communicator>> join(std::span<const Membership> members) override {
    std::vector<NcclCommunicator::Part> parts;
    for (const Membership& it : members) {
      parts.push_back({it, ordinals_of(it.devices), streams_of(it.devices)});
    }
    return NcclCommunicator::join(parts);
  }

  DriverFacts facts() override {
    int count = 0;
    DriverFacts found{.start_error = cudaGetDeviceCount(&count),
                      .supported_cuda = driver_cuda_version(),
                      .built_cuda = CUDART_VERSION,
                      .gpus = list_gpus()};
    if (found.start_error == cudaSuccess) found.gemm_search = failed_cublaslt_search();
    return found;
  }
};

}  // namespace
}  // namespace gpubench::cuda

std::unique_ptr<gpubench::Driver> gpubench::load_driver() {
  return std::make_unique<cuda::CudaDriver>();
}
