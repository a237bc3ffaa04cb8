#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string_view>
#include <vector>

namespace gpubench::kernels {

/// One kernel as nvcc compiled it, with one setting of its parameters.
struct CompiledKernel {
  std::string_view name;  ///< As in C++: "run_chains<float, 8>".
  const void* function;
  std::vector<std::size_t> argument_sizes;
  bool counted;  ///< Whether its first argument is COUNTED.
  cudaError_t (*launch)(dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                        cudaStream_t stream);
};

std::vector<CompiledKernel> common_kernels();
/// These two each exist on one architecture, and only in a build with CUTLASS's headers.
std::vector<CompiledKernel> wgmma_kernels();
std::vector<CompiledKernel> tcgen05_kernels();

/// What the code that runs on a card was compiled for: 80 on a card of 86, in a build for sm_80.
int compiled_capability(int capability);

}  // namespace gpubench::kernels
