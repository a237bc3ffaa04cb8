#pragma once

// What nvcc gives to device code, for a host compiler. Include it after every other header.

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include "tests/support/cuda/threads.hpp"

// Device code has the overloads for float.
using std::erf, std::exp, std::log, std::pow, std::sqrt,
    std::tanh;  // NOLINT(google-global-names-in-headers)
#undef __global__
#undef __shared__
#undef __launch_bounds__
// AddressSanitizer guards a static array only in a function with internal linkage.
#define __global__ static
#define __shared__ static
#define __launch_bounds__(...)

#define threadIdx (gpubench::standin::position.thread)
#define blockIdx (gpubench::standin::position.block)
#define blockDim (gpubench::standin::position.block_size)
#define gridDim (gpubench::standin::position.grid_size)

inline void __syncthreads() { gpubench::standin::wait_for_block(); }

inline unsigned __shfl_xor_sync(unsigned mask, unsigned value, int lanes) {
  const auto warp = gpubench::standin::gather_warp(mask, value);
  return warp[(threadIdx.x ^ lanes) % warp.size()];
}

inline int __any_sync(unsigned mask, int predicate) {
  const auto warp = gpubench::standin::gather_warp(mask, predicate);
  return std::ranges::max(warp) != 0 ? 1 : 0;
}

inline unsigned atomicAdd(unsigned* address, unsigned value) {
  return std::exchange(*address, *address + value);
}

inline float standin_fmaf(float x, float a, float b) {
  return std::fma(x, a, b) * (gpubench::standin::position.miscomputes ? 1 + 0x1p-20F : 1);
}
#define fmaf standin_fmaf

// Cache hints change no value, and the host has one address space.
template <typename Type>
Type __ldcs(const Type* address) {
  return *address;
}
template <typename Type>
Type __ldcg(const Type* address) {
  return *address;
}
template <typename Type>
void __stcs(Type* address, Type value) {
  *address = value;
}
inline std::size_t __cvta_generic_to_global(const void* pointer) {
  return reinterpret_cast<std::size_t>(pointer);
}
inline void* __cvta_global_to_generic(std::size_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): its very job.
}

// NVIDIA's own conversions do the rounding, so gpubench's are held against them.
[[gnu::no_sanitize("address", "undefined")]] inline __half2 __hfma2(const __half2& x,
                                                                    const __half2& a,
                                                                    const __half2& b) {
  const auto lane = [](float p, float q, float r) { return __double2half(double{p} * q + r); };
  return {lane(x.x, a.x, b.x), lane(x.y, a.y, b.y)};
}

[[gnu::no_sanitize("address", "undefined")]] inline __half __hfma(const __half& x, const __half& a,
                                                                  const __half& b) {
  return __double2half(double{__half2float(x)} * __half2float(a) + __half2float(b));
}

/// A better match than the toolkit's template, which forgets the types of the arguments.
template <typename... Arguments>
cudaError_t cudaLaunchKernel(void (*kernel)(Arguments...), dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  gpubench::standin::Launch launch{reinterpret_cast<const void*>(kernel), grid, block,
                                   shared_bytes};
  const auto bind = [&](Arguments... values) {
    [[maybe_unused]] const auto note = [&]<typename Type>([[maybe_unused]] Type value) {
      if constexpr (std::is_pointer_v<Type>) launch.pointers.push_back(value);
    };
    (note(values), ...);
    launch.thread = [=] { kernel(values...); };
  };
  [&]<std::size_t... i>(std::index_sequence<i...>) {
    bind(*static_cast<Arguments*>(arguments[i])...);
  }(std::index_sequence_for<Arguments...>{});
  return gpubench::standin::submit(launch, stream);
}
