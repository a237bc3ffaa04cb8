#pragma once

// The neutral words of kernels/portable/, in CUDA. kernels/opencl/dialect.cl has the same words.

#include <cuda_fp16.h>
#include <cuda_runtime.h>
#if __CUDA_ARCH__ >= 800
#include <cuda_pipeline_primitives.h>
#endif

#include <cstdint>
#include <cstring>
#include <gpubench/ptx.cuh>

#define PRAGMA(text) _Pragma(#text)

/// Compile-time parameters of the next kernel or function. WITH passes them on in a call.
#define PARAMETERS(...) template <__VA_ARGS__>
#define WITH(...) <__VA_ARGS__>
#define KERNEL __global__
#define FUNCTION __device__ __forceinline__
#define BLOCK_SIZE(threads, blocks_per_unit) __launch_bounds__(threads, blocks_per_unit)
#define GLOBAL
/// SHARED declares a block's memory, and LOCAL qualifies a pointer into it.
#define SHARED __shared__
#define LOCAL
#define RESTRICT __restrict__
/// Ends the arguments of a kernel that may be launched with `Grid::reserved_shared`.
#define RESERVED_SHARED
/// Starts the arguments of a kernel that is timed, whose body starts with `count_this_launch()`.
/// The queue supplies this argument, and later compares the count with what it launched.
#define COUNTED LaunchCount *launch_count,
#define count_this_launch() \
  if (global_id() == 0) atomic_increment(&launch_count->value)
#define ALIGNED __align__(32)
#define UNROLL PRAGMA(unroll)
#define UNROLL_BY(count) PRAGMA(unroll count)
#define NO_UNROLL PRAGMA(unroll 1)
#define QUAD(scalar) Quad<scalar>
/// A hint for a CPU. A GPU hides latency with other warps.
#define fetch_to_cache(level, address)
/// Shares `count` items among all threads: interleaved on a GPU, so that accesses coalesce, and in
/// one contiguous run for each thread on a CPU.
#define FOR_EACH(index, count) \
  for (u64 index = global_id(); (index) < (count); (index) += global_size())

namespace gpubench::kernels {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
using uint = u32;

template <typename Scalar>
struct alignas(16) Quad {
  Scalar x, y, z, w;
};

struct LaunchCount {
  u32 value;
};

/// The widest access that the device makes at once.
using Words = uint4;
using Floats = float4;

FUNCTION u32 thread_id() { return threadIdx.x; }
FUNCTION u32 block_id() { return blockIdx.x; }
FUNCTION u32 block_size() { return blockDim.x; }
FUNCTION u64 global_id() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
FUNCTION u64 global_size() { return u64{gridDim.x} * blockDim.x; }
FUNCTION void block_barrier() { __syncthreads(); }
FUNCTION u32 atomic_increment(u32* counter) { return atomicAdd(counter, 1U); }

FUNCTION Words words_of(u32 word) { return {word, word, word, word}; }
FUNCTION u32 sum_of(Words words) { return words.x + words.y + words.z + words.w; }
FUNCTION Words operator+(Words a, Words b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
FUNCTION Floats operator+(Floats a, Floats b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
FUNCTION Floats operator*(float a, Floats b) { return {a * b.x, a * b.y, a * b.z, a * b.w}; }

/// Accesses to global memory. With `streaming`, caches are told that the data is used only once.
#define load_global(streaming, address) ((streaming) ? __ldcs(address) : *(address))
#define store_global(streaming, address, value) \
  ((streaming) ? __stcs(address, value) : (void)(*(address) = (value)))

/// A load that only L2 may answer. OpenCL has none, and makes an ordinary one.
#define load_past_l1(address) __ldcg(address)

/// An address as a number, and back. Told that it is global, the compiler uses no generic load.
FUNCTION u64 address_of(const void* global) { return __cvta_generic_to_global(global); }
FUNCTION u64 load_at(u64 address) { return *static_cast<u64*>(__cvta_global_to_generic(address)); }

/// Starts a copy from global to shared memory that passes through no register: `cp.async`, since
/// Ampere. A thread must await its copies before the barrier that shows them to the others.
template <typename Type>
FUNCTION void copy_to_shared(Type* target, const Type* source) {
#if __CUDA_ARCH__ >= 800
  __pipeline_memcpy_async(target, source, sizeof(Type));
#else
  *target = *source;
#endif
}
FUNCTION void await_copies() {
#if __CUDA_ARCH__ >= 800
  __pipeline_commit();
  __pipeline_wait_prior(0);
#endif
}

/// A number in every lane of `real`, from a kernel's argument that repeats its bits to fill 64.
template <typename real>
FUNCTION real from_bits(u64 bits) {
  real value;
  memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}
template <>
FUNCTION float4 from_bits<float4>(u64 bits) {
  const float value = from_bits<float>(bits);
  return {value, value, value, value};
}

/// x * a + b, rounded once, so that the host can repeat it to the bit.
FUNCTION float multiply_add(float x, float a, float b) { return fmaf(x, a, b); }
FUNCTION double multiply_add(double x, double a, double b) { return fma(x, a, b); }
FUNCTION half multiply_add(half x, half a, half b) { return __hfma(x, a, b); }
FUNCTION half2 multiply_add(half2 x, half2 a, half2 b) { return __hfma2(x, a, b); }
FUNCTION u32 multiply_add(u32 x, u32 a, u32 b) { return x * a + b; }
FUNCTION float4 multiply_add(float4 x, float4 a, float4 b) {
  return {fmaf(x.x, a.x, b.x), fmaf(x.y, a.y, b.y), fmaf(x.z, a.z, b.z), fmaf(x.w, a.w, b.w)};
}

FUNCTION u64 cycle_clock() { return ptx::cycles(); }
FUNCTION u64 wall_clock() { return ptx::nanoseconds(); }
FUNCTION u32 unit_id() { return ptx::multiprocessor(); }
using ptx::pin;
/// Stamps that order the warps of one multiprocessor, and the blocks of one launch.
FUNCTION u64 warp_stamp(bool /*is_leader*/, u32* /*ticket*/) { return ptx::cycles(); }
FUNCTION u64 block_stamp(u32* /*ticket*/) { return ptx::nanoseconds(); }

FUNCTION u32 swap_with_neighbour(u32 value) { return __shfl_xor_sync(~0U, value, 1); }
FUNCTION bool any_in_warp(bool predicate) { return __any_sync(~0U, predicate ? 1 : 0) != 0; }

}  // namespace gpubench::kernels
