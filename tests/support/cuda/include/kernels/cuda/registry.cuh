// Takes the place of kernels/cuda/registry.cuh, and keeps a way to run each kernel on the host.
#pragma once

#include <type_traits>

#include "kernels/cuda/dialect.cuh"
#include "tests/support/cuda/host_kernels.hpp"

namespace gpubench::kernels {

template <auto kernel, typename First, typename... Others>
standin::HostKernel host_kernel(const char* name, void (* /*kernel*/)(First, Others...)) {
  return {name,
          reinterpret_cast<const void*>(kernel),
          {sizeof(First), sizeof(Others)...},
          std::is_same_v<First, LaunchCount*>,
          [](dim3 grid, dim3 block, void** arguments, std::size_t shared, cudaStream_t stream) {
            return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
          }};
}

#define COMPILED(...) host_kernel<__VA_ARGS__>(#__VA_ARGS__, __VA_ARGS__)

}  // namespace gpubench::kernels
