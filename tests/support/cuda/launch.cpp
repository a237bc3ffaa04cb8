// The limits of a launch, and the queries about kernels.

#include <algorithm>
#include <climits>

#include "tests/support/cuda/host_kernels.hpp"
#include "tests/support/cuda/runtime.hpp"
#include "tests/support/cuda/threads.hpp"

namespace gpubench::standin {
namespace {

void load_image(const void* kernel) {
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  require(machine().image_error == cudaSuccess, machine().image_error);
}

/// A kernel has to opt in to more than 48 KiB, on each device.
int& dynamic_shared_limit(const void* kernel) {
  return runtime()
      .dynamic_shared.try_emplace({runtime().current_device, kernel}, 48 << 10)
      .first->second;
}

}  // namespace

const std::vector<HostKernel>& host_kernels() {
  static const KernelList all = [] {
    KernelList joined = kernels::common_kernels();
    std::ranges::copy(kernels::wgmma_kernels(), std::back_inserter(joined));
    std::ranges::copy(kernels::tcgen05_kernels(), std::back_inserter(joined));
    return joined;
  }();
  return all;
}

cudaError_t submit(const Launch& launch, cudaStream_t stream) {
  if (launch.grid.y * launch.grid.z * launch.block.y * launch.block.z != 1) {
    abort_with("only grids of one dimension are modelled");
  }
  return runtime_call([&] {
    const int device = device_of(stream);
    load_image(launch.kernel);
    require(device == runtime().current_device, cudaErrorInvalidResourceHandle);
    require(launch.grid.x >= 1 && launch.grid.x <= INT_MAX && launch.block.x >= 1 &&
                std::cmp_less_equal(launch.block.x, machine().model.block_threads),
            cudaErrorInvalidConfiguration);
    require(std::cmp_less_equal(launch.shared_bytes, dynamic_shared_limit(launch.kernel)),
            cudaErrorInvalidValue);
    machine().launched.insert(launch.kernel);
    enqueue(stream, [launch, device] {
      for (const void* pointer : launch.pointers) {
        require(reaches(device, pointer, 1), cudaErrorIllegalAddress);
      }
      if (machine().runs_kernels) run_on_device(device, [&] { run_threads(launch); });
    });
    if (machine().launches_block) finish_all_streams();
  });
}

}  // namespace gpubench::standin

using namespace gpubench::standin;

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) {
    abort_with("this attribute of a kernel is not modelled yet");
  }
  return runtime_call([&] {
    load_image(kernel);
    require(value >= 0 && value <= machine().model.block_shared_bytes, cudaErrorInvalidValue);
    dynamic_shared_limit(kernel) = value;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, std::size_t shared_bytes) {
  return runtime_call([&] {
    load_image(kernel);
    require(threads > 0, cudaErrorInvalidValue);
    const Model& model = machine().model;
    // Since Ampere the system keeps 1 KiB for each block.
    const int shared = static_cast<int>(shared_bytes) + (model.capability >= 80 ? 1024 : 0);
    const int warps = (threads + warp_size - 1) / warp_size;
    const bool fits = threads <= model.block_threads &&
                      std::cmp_less_equal(shared_bytes, dynamic_shared_limit(kernel));
    *blocks = fits ? std::min({16, model.unit_threads / warp_size / warps,
                               model.unit_shared_bytes / std::max(shared, 1)})
                   : 0;
  });
}
