// Allocations and copies.

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "tests/support/cuda/runtime.hpp"
#include "tests/support/cuda/sanitizer.hpp"

namespace gpubench::standin {
namespace {

/// Poisoned, on both sides of an allocation. It also leaves that aligned to 256 bytes and no more,
/// which is all that CUDA promises.
constexpr std::size_t margin = (64 << 10) + 256;

struct Region {
  cudaMemoryType type;
  int device;
  std::span<std::byte> mapping;

  std::span<std::byte> bytes() const {
    return mapping.subspan(margin, mapping.size() - 2 * margin);
  }
  bool holds(const void* address, std::size_t count) const {
    const auto offset = reinterpret_cast<std::uintptr_t>(address) -
                        reinterpret_cast<std::uintptr_t>(bytes().data());
    return offset <= bytes().size() && count <= bytes().size() - offset;
  }
  bool reached_by(int user) const {
    return type != cudaMemoryTypeDevice || device == user ||
           runtime().peers.contains({user, device});
  }
  void protect(int access) const {
    if (type == cudaMemoryTypeDevice) mprotect(mapping.data(), mapping.size(), access);
  }
};

std::vector<Region> regions;

const Region* region_at(const void* address) {
  for (const Region& region : regions) {
    if (region.holds(address, 0)) return &region;
  }
  return nullptr;
}

std::size_t free_bytes() {
  std::size_t free =
      visible_gpus().at(runtime().current_device).memory_bytes() - machine().held_by_others;
  for (const Region& region : regions) {
    if (region.type == cudaMemoryTypeDevice && region.device == runtime().current_device) {
      free -= region.bytes().size();
    }
  }
  return free;
}

void allocate(void** address, std::size_t bytes, cudaMemoryType type) {
  require_no_capture();
  require(bytes <= (type == cudaMemoryTypeDevice ? free_bytes() : machine().model.memory_bytes),
          cudaErrorMemoryAllocation);
  const std::size_t length = bytes + 2 * margin;
  void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(start != MAP_FAILED, cudaErrorMemoryAllocation);
  const Region region{type, runtime().current_device, {static_cast<std::byte*>(start), length}};
  *address = region.bytes().data();
  // New memory is not cleared. Soiling its start shows that, without touching every page.
  std::memset(*address, 0xA5, std::min<std::size_t>(bytes, 1 << 20));
  __asan_poison_memory_region(start, margin);
  __asan_poison_memory_region(region.mapping.last(margin).data(), margin);
  region.protect(PROT_NONE);
  regions.push_back(region);
  count_resource("allocation", 1);
}

cudaError_t release(void* address, bool from_host) {
  if (address == nullptr) return cudaSuccess;
  const Region* region = region_at(address);
  if (region == nullptr || region->bytes().data() != address ||
      (region->type == cudaMemoryTypeHost) != from_host) {
    return runtime().last_error = cudaErrorInvalidValue;
  }
  finish_all_streams();
  __asan_unpoison_memory_region(region->mapping.data(), region->mapping.size());
  munmap(region->mapping.data(), region->mapping.size());
  regions.erase(regions.begin() + (region - regions.data()));
  count_resource("allocation", -1);
  return runtime().sticky_error;
}

void run_with_access(const std::function<bool(const Region&)>& wanted,
                     const std::function<void()>& work) {
  for (const Region& region : regions) {
    if (wanted(region)) region.protect(PROT_READ | PROT_WRITE);
  }
  work();
  for (const Region& region : regions) {
    if (wanted(region)) region.protect(PROT_NONE);
  }
}

void enqueue_copy(void* target, const void* source, std::size_t bytes, cudaStream_t stream) {
  for (const void* address : {static_cast<const void*>(target), source}) {
    const Region* region = region_at(address);
    require(address != nullptr && (region == nullptr || region->holds(address, bytes)),
            cudaErrorInvalidValue);
  }
  enqueue(stream, [=] {
    run_with_access(
        [&](const Region& region) { return region.holds(target, 0) || region.holds(source, 0); },
        [&] { std::memcpy(target, source, bytes); });
  });
}

bool is_memory_of(int device, const void* address) {
  const Region* region = region_at(address);
  return region != nullptr && region->device == device;
}

cudaError_t prefetch(const void* address, std::size_t bytes, int device, cudaStream_t stream) {
  return runtime_call([&] {
    const Region* region = region_at(address);
    require(
        region != nullptr && region->type == cudaMemoryTypeManaged && region->holds(address, bytes),
        cudaErrorInvalidValue);
    require(device >= 0 && device < device_count, cudaErrorInvalidDevice);
    enqueue(stream, [] {});
  });
}

}  // namespace

bool reaches(int device, const void* address, std::size_t bytes) {
  const Region* region = region_at(address);
  return region != nullptr && region->holds(address, bytes) && region->reached_by(device);
}

void run_on_device(int device, const std::function<void()>& work) {
  run_with_access([&](const Region& region) { return region.reached_by(device); }, work);
}

}  // namespace gpubench::standin

using namespace gpubench::standin;

cudaError_t cudaMalloc(void** address, std::size_t bytes) {
  return runtime_call([&] { allocate(address, bytes, cudaMemoryTypeDevice); });
}

cudaError_t cudaMallocManaged(void** address, std::size_t bytes, unsigned flags) {
  return runtime_call([&] {
    require(bytes > 0 && (flags == cudaMemAttachGlobal || flags == cudaMemAttachHost),
            cudaErrorInvalidValue);
    allocate(address, bytes, cudaMemoryTypeManaged);
  });
}

cudaError_t cudaHostAlloc(void** address, std::size_t bytes, unsigned flags) {
  return runtime_call([&] {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined),
            cudaErrorInvalidValue);
    allocate(address, bytes, cudaMemoryTypeHost);
  });
}

cudaError_t cudaFree(void* address) { return release(address, false); }

cudaError_t cudaMallocAsync(void** address, std::size_t bytes, cudaStream_t /*stream*/) {
  delay_if_slow("cudaMallocAsync");
  return cudaMalloc(address, bytes);
}

cudaError_t cudaFreeAsync(void* address, cudaStream_t /*stream*/) { return cudaFree(address); }
cudaError_t cudaFreeHost(void* address) { return release(address, true); }

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return runtime_call([&] {
    *free = free_bytes();
    *total = machine().model.memory_bytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  return runtime_call([&] {
    const Region* region = region_at(address);
    *attributes = {.type = region != nullptr ? region->type : cudaMemoryTypeUnregistered,
                   .device = region != nullptr ? region->device : cudaInvalidDeviceId};
  });
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, std::size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  if (kind != cudaMemcpyDefault) abort_with("only cudaMemcpyDefault is modelled");
  return runtime_call([&] { enqueue_copy(target, source, bytes, stream); });
}

cudaError_t cudaMemcpyPeerAsync(void* target, int target_device, const void* source,
                                int source_device, std::size_t bytes, cudaStream_t stream) {
  return runtime_call([&] {
    require(is_memory_of(target_device, target) && is_memory_of(source_device, source),
            cudaErrorInvalidValue);
    enqueue_copy(target, source, bytes, stream);
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* address, std::size_t bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  if (location.type != cudaMemLocationTypeDevice || flags != 0) return cudaErrorInvalidValue;
  return prefetch(address, bytes, location.id, stream);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* address, std::size_t bytes, int device,
                                 cudaStream_t stream) {
  return prefetch(address, bytes, device, stream);
}
#endif
