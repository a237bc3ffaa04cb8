#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <vector>

namespace gpubench::standin {

/// A kernel as the host's compiler built it.
struct HostKernel {
  const char* name;
  const void* function;
  std::vector<std::size_t> argument_sizes;
  bool counted;
  cudaError_t (*launch)(dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                        cudaStream_t stream);
};

const std::vector<HostKernel>& host_kernels();

}  // namespace gpubench::standin

using KernelList = std::vector<gpubench::standin::HostKernel>;

namespace gpubench::kernels {
KernelList common_kernels();
KernelList wgmma_kernels();
KernelList tcgen05_kernels();
}  // namespace gpubench::kernels
