#pragma once

#include <string>

#include "backends/handles.hpp"
#include "kernels/cuda/compiled.hpp"

namespace gpubench::cuda {

/// What lies behind a Kernel.
struct LoadedKernel final : Resource {
  const kernels::CompiledKernel* compiled = nullptr;
  cudaFuncAttributes attributes{};
  std::size_t reserved_shared = 0;

  /// Sets the kernel up, on the current device, for launches that reserve this much.
  void reserve_shared(std::size_t bytes);
};

/// Onto the current device, by its name in kernels/cuda/compiled.cu.
Kernel load_kernel(const std::string& name);

/// All that this build has.
const std::vector<kernels::CompiledKernel>& compiled_kernels();

}  // namespace gpubench::cuda
