#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

/// What nvcc has compiled. cmake/KernelTable.cmake writes the definitions.
namespace gpubench::kernels {

/// One kernel, with one setting of its parameters.
struct CompiledKernel {
  std::string_view name;  ///< As in C++: "run_chains<float, 8>".
  const void* fatbin;
  const char* symbol;
  std::vector<std::size_t> argument_sizes;
  bool counted;  ///< Whether its first argument is COUNTED.
};

/// Those with wgmma and tcgen05 are there only in a build with CUTLASS's headers.
const std::vector<CompiledKernel>& compiled_kernels();

/// Of the other kernels: 80, 90.
std::vector<int> compiled_architectures();

}  // namespace gpubench::kernels
