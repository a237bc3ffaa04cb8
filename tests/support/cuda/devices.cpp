// The runtime's errors, its device queries and peer access.

#include <cstring>

#include "tests/support/cuda/runtime.hpp"

namespace gpubench::standin {

cudaError_t runtime_call(const std::function<void()>& body) {
  try {
    require(machine().start_error == cudaSuccess, machine().start_error);
    require(runtime().sticky_error == cudaSuccess, runtime().sticky_error);
    body();
    return cudaSuccess;
  } catch (const Refusal& refusal) {
    const auto error = static_cast<cudaError_t>(refusal.status);
    if (error != cudaErrorNotReady) runtime().last_error = error;
    return error;
  }
}

namespace {

void require_device(int device) {
  require(device >= 0 && device < std::ssize(visible_gpus()), cudaErrorInvalidDevice);
}

int attribute_of(cudaDeviceAttr attribute, int device) {
  const Model& model = machine().model;
  const Gpu gpu = visible_gpus().at(device);
  const int parts = gpu.slice == 0 ? 1 : 2;
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor: return model.capability / 10;
    case cudaDevAttrComputeCapabilityMinor: return model.capability % 10;
    case cudaDevAttrMultiProcessorCount: return model.units / parts;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return model.unit_threads;
    case cudaDevAttrMaxThreadsPerBlock: return model.block_threads;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return model.unit_shared_bytes;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return model.block_shared_bytes;
    case cudaDevAttrWarpSize: return warp_size;
    case cudaDevAttrL2CacheSize: return 64 << 10;
    case cudaDevAttrGlobalMemoryBusWidth: return 5120 / parts;
    case cudaDevAttrMemoryClockRate: return 2'600'000;
    case cudaDevAttrClockRate: return 1'500'000;
    case cudaDevAttrPciDomainId: return 0xfade;  // So that sysfs has no such device.
    case cudaDevAttrPciBusId: return 0x17 + gpu.card;
    case cudaDevAttrTccDriver: return 0;
    case cudaDevAttrKernelExecTimeout: return model.has_watchdog ? 1 : 0;
    case cudaDevAttrHostNumaId:
      require(machine().driver_version >= 12020, cudaErrorInvalidValue);
      return model.numa_node;
    case cudaDevAttrPciDeviceId:
    case cudaDevAttrIntegrated:
    case cudaDevAttrPageableMemoryAccessUsesHostPageTables: return 0;
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess: return 1;
    default: abort_with("attribute " + std::to_string(attribute) + " is not modelled yet");
  }
}

}  // namespace
}  // namespace gpubench::standin

using namespace gpubench::standin;

const char* cudaGetErrorName(cudaError_t error) {
#define NAME(code) \
  case code: return #code;
  switch (error) {
    NAME(cudaSuccess)
    NAME(cudaErrorInvalidValue)
    NAME(cudaErrorMemoryAllocation)
    NAME(cudaErrorInvalidConfiguration)
    NAME(cudaErrorStubLibrary)
    NAME(cudaErrorInsufficientDriver)
    NAME(cudaErrorDevicesUnavailable)
    NAME(cudaErrorNoDevice)
    NAME(cudaErrorInvalidDevice)
    NAME(cudaErrorNoKernelImageForDevice)
    NAME(cudaErrorUnsupportedPtxVersion)
    NAME(cudaErrorInvalidResourceHandle)
    NAME(cudaErrorNotReady)
    NAME(cudaErrorIllegalAddress)
    NAME(cudaErrorSystemNotReady)
    NAME(cudaErrorSystemDriverMismatch)
    NAME(cudaErrorCompatNotSupportedOnDevice)
    default: return "unrecognized error code";
  }
#undef NAME
}

cudaError_t cudaGetLastError() {
  return std::exchange(runtime().last_error, runtime().sticky_error);
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = machine().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  return runtime_call([&] {
    *count = static_cast<int>(visible_gpus().size());
    require(*count > 0, cudaErrorNoDevice);
  });
}

cudaError_t cudaGetDevice(int* device) {
  return runtime_call([&] { *device = runtime().current_device; });
}

cudaError_t cudaSetDevice(int device) {
  return runtime_call([&] {
    require_device(device);
    runtime().current_device = device;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return runtime_call([&] {
    require_device(device);
    *value = attribute_of(attribute, device);
  });
}

// The two calls of the driver's own that the back end makes.
extern "C" int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

extern "C" int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  if (attribute != 132) abort_with("the driver's attribute is not modelled yet");
  *value = machine().has_multicast == true ? 1 : 0;
  return 0;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return runtime_call([&] {
    require_device(device);
    *properties = {.name = "CUDA stand-in (not a GPU)"};
    const Gpu gpu = visible_gpus().at(device);
    // Even for a slice, whose own UUID only NVML is sure to give.
    std::memcpy(&properties->uuid, uuid_of(gpu.card).data(), sizeof properties->uuid);
    properties->totalGlobalMem = gpu.memory_bytes();
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* possible, int device, int peer) {
  return runtime_call([&] {
    require_device(device);
    require_device(peer);
    *possible = machine().model.peer_access && device != peer ? 1 : 0;
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  return runtime_call([&] {
    require_device(device);
    require_device(peer);
    require(device != peer, cudaErrorInvalidDevice);
    require(attribute == cudaDevP2PAttrNativeAtomicSupported, cudaErrorInvalidValue);
    *value = machine().model.peer_access ? 1 : 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return runtime_call([&] {
    const int device = runtime().current_device;
    require_device(peer);
    require(flags == 0, cudaErrorInvalidValue);
    require(machine().model.peer_access && peer != device, cudaErrorInvalidDevice);
    require(machine().peer_error == cudaSuccess, machine().peer_error);
    require(runtime().peers.emplace(device, peer).second, cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return runtime_call([&] {
    require(runtime().peers.erase({runtime().current_device, peer}) > 0,
            cudaErrorPeerAccessNotEnabled);
  });
}
