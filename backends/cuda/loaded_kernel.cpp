#include "backends/cuda/loaded_kernel.hpp"

#include <algorithm>
#include <stdexcept>

#include "backends/cuda/check.hpp"

namespace gpubench::cuda {

void LoadedKernel::reserve_shared(std::size_t bytes) {
  if (bytes == reserved_shared) return;
  // The carve-out is left to the driver, which takes what occupancy needs. The largest would leave
  // Hopper 28 KiB of L1 cache, less than the loads that a full multiprocessor has in flight.
  check(cudaFuncSetAttribute(compiled->function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)),
        "cudaFuncSetAttribute");
  reserved_shared = bytes;
}

const std::vector<kernels::CompiledKernel>& compiled_kernels() {
  static const auto all = [] {
    std::vector<kernels::CompiledKernel> joined = kernels::common_kernels();
#ifdef GPUBENCH_HAS_wgmma
    std::ranges::copy(kernels::wgmma_kernels(), std::back_inserter(joined));
#endif
#ifdef GPUBENCH_HAS_tcgen05
    std::ranges::copy(kernels::tcgen05_kernels(), std::back_inserter(joined));
#endif
    return joined;
  }();
  return all;
}

Kernel load_kernel(const std::string& name) {
  const auto& all = compiled_kernels();
  const auto found = std::ranges::find(all, name, &kernels::CompiledKernel::name);
  if (found == all.end()) throw std::logic_error{name + " is not in kernels/cuda/compiled.cu"};
  auto loaded = std::make_unique<LoadedKernel>();
  loaded->compiled = &*found;
  // This also loads the kernel, which would otherwise happen inside its first timed launch.
  check(cudaFuncGetAttributes(&loaded->attributes, found->function), "cudaFuncGetAttributes");
  return Kernel{std::move(loaded)};
}

}  // namespace gpubench::cuda
