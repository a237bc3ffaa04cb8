// Makes a kernel's entry in the table of kernels/cuda/compiled.hpp.
#pragma once

#include <type_traits>

#include "kernels/cuda/compiled.hpp"
#include "kernels/cuda/dialect.cuh"

namespace gpubench::kernels {

template <auto kernel>
cudaError_t launch(dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                   cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

template <typename... Arguments>
std::vector<std::size_t> sizes_of_arguments(void (* /*kernel*/)(Arguments...)) {
  return {sizeof(Arguments)...};
}

template <typename First, typename... Others>
bool is_counted(void (* /*kernel*/)(First, Others...)) {
  return std::is_same_v<First, LaunchCount*>;
}

template <auto kernel>
CompiledKernel compiled(std::string_view name) {
  return {name, reinterpret_cast<const void*>(kernel), sizes_of_arguments(kernel),
          is_counted(kernel), launch<kernel>};
}

#define COMPILED(...) compiled<__VA_ARGS__>(#__VA_ARGS__)

}  // namespace gpubench::kernels
