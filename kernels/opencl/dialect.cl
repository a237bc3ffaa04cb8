// The neutral words of kernels/portable/, in OpenCL C. It is put in front of every program.
// kernels/cuda/dialect.cuh has the same words, and says what each means.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#define PASTE_EXPANDED(left, right) left##right
#define PASTE(left, right) PASTE_EXPANDED(left, right)
#define PRAGMA(text) _Pragma(#text)

// Parameters arrive as -D options.
#define PARAMETERS(...)
#define WITH(...)
#ifdef __AVX512F__
// LLVM otherwise may split each 512-bit vector in two, as under PoCL 7.1, and register tiles spill.
#define KERNEL __kernel __attribute__((min_vector_width(512)))
#else
#define KERNEL __kernel
#endif
#if __OPENCL_C_VERSION__ >= 120
#define FUNCTION static inline __attribute__((always_inline))
#else  // OpenCL C 1.1 has no `static`.
#define FUNCTION __attribute__((always_inline))
#endif
#define BLOCK_SIZE(threads, blocks_per_unit) __attribute__((reqd_work_group_size(threads, 1, 1)))
#define GLOBAL __global
#define SHARED __local
#define LOCAL __local
#define RESTRICT restrict
#define RESERVED_SHARED , __local uint* reserved
#define COUNTED __global uint *launch_count,
#define ALIGNED __attribute__((aligned(32)))
#define UNROLL PRAGMA(unroll)
#define UNROLL_BY(count) PRAGMA(unroll count)
#define NO_UNROLL PRAGMA(unroll 1)
#define QUAD(scalar) PASTE(scalar, 4)

typedef uint u32;
typedef ulong u64;

#define thread_id() ((u32)get_local_id(0))
#define block_id() ((u32)get_group_id(0))
#define block_size() ((u32)get_local_size(0))
#define global_id() ((u64)get_global_id(0))
#define global_size() ((u64)get_global_size(0))
#define block_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define atomic_increment(counter) atomic_inc(counter)

#ifdef CPU_DEVICE
// The barrier keeps the test out of the loop over a block's threads, which may then be vectorised.
#define count_this_launch()                 \
  if (global_id() == 0) *launch_count += 1; \
  block_barrier()
typedef uint16 Words;
typedef float16 Floats;
#define FOR_EACH(index, count)                                \
  for (u64 index = (count) * global_id() / global_size(),     \
           end = (count) * (global_id() + 1) / global_size(); \
       index < end; ++index)
FUNCTION u32 sum_of(Words words) {
  const uint8 eight = words.lo + words.hi;
  const uint4 four = eight.lo + eight.hi;
  return four.x + four.y + four.z + four.w;
}
#else
#define count_this_launch() \
  if (global_id() == 0) atomic_increment(launch_count)
typedef uint4 Words;
typedef float4 Floats;
#define FOR_EACH(index, count) \
  for (u64 index = global_id(); index < (count); index += global_size())
FUNCTION u32 sum_of(Words words) { return words.x + words.y + words.z + words.w; }
#endif
#define words_of(word) ((Words)(word))

// PoCL's prefetch() does nothing. Clang 9 refuses every address space for the builtin; 14 does not.
#if defined(CPU_DEVICE) && __clang_major__ >= 14 && (defined(__x86_64__) || defined(__aarch64__))
#define fetch_to_cache(level, address) \
  __builtin_prefetch((const void*)(size_t)(address), 0, 4 - (level))
#else
#define fetch_to_cache(level, address)
#endif

#ifdef __AMDGCN__
#define load_global(streaming, address) \
  ((streaming) ? __builtin_nontemporal_load(address) : *(address))
#define store_global(streaming, address, value) \
  ((streaming) ? __builtin_nontemporal_store(value, address) : (void)(*(address) = (value)))
#else
#define load_global(streaming, address) (*(address))
#define store_global(streaming, address, value) (*(address) = (value))
#endif

#define load_past_l1(address) (*(address))

#define address_of(global) ((u64)(size_t)(global))
#define load_at(address) (*(GLOBAL const u64*)(size_t)(address))

#define copy_to_shared(target, source) (*(target) = *(source))
#define await_copies()

#ifdef real
FUNCTION real from_bits(u64 bits) {
  union {
    ulong16 repeated;
    real value;
  } both;
  both.repeated = (ulong16)(bits);
  return both.value;
}
#endif

// OpenCL C has no overloading, and its fma() takes no integers.
#define INTEGER_uint 1
#define INTEGER_uint4 1
#define INTEGER_uint8 1
#define INTEGER_uint16 1
#if PASTE(INTEGER_, real) && defined(__AMDGCN__)
// Without the empty statement, LLVM 22 spends a minute on a chain's algebra, and gains nothing.
FUNCTION real multiply_add(real x, real a, real b) {
  real result = x * a + b;
  __asm__("" : "+v"(result));
  return result;
}
#elif PASTE(INTEGER_, real)
#define multiply_add(x, a, b) ((x) * (a) + (b))
#else
#define multiply_add(x, a, b) fma(x, a, b)
#endif

// OpenCL has no clocks inside a kernel, so stamps are tickets: they give order, but no time.
#define cycle_clock() 0UL
#define wall_clock() 0UL
#define pin(value)
#define warp_stamp(is_leader, ticket) ((is_leader) ? atomic_inc(ticket) : 0U)
#define block_stamp(ticket) atomic_inc(ticket)

// AMD's hardware registers say where a wavefront runs, with the fields that HIP's __smid() reads.
#define register_bits(number, first, count) \
  __builtin_amdgcn_s_getreg(((count) - 1) << 11 | (first) << 6 | (number))
#if defined(__gfx942__) || defined(__gfx950__)
#define unit_id() (register_bits(20, 0, 4) << 8 | register_bits(4, 8, 8))
#elif defined(__GFX9__)
#define unit_id() register_bits(4, 8, 8)
#elif defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define unit_id() (register_bits(23, 10, 11) << 1 | register_bits(23, 8, 1))
#else
#define unit_id() 0U
#endif

#ifdef WARP_EXCHANGE
#ifdef cl_intel_subgroups
#define swap_with_neighbour(value) intel_sub_group_shuffle_xor(value, 1)
#elif defined(__AMDGCN__)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
// ROCm has no cl_khr_subgroup_shuffle. 0xB1 permutes each four lanes to 1, 0, 3, 2.
#define swap_with_neighbour(value) __builtin_amdgcn_mov_dpp(value, 0xB1, 0xF, 0xF, true)
#else
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define swap_with_neighbour(value) sub_group_shuffle_xor(value, 1)
#endif
#define any_in_warp(predicate) (sub_group_any(predicate) != 0)
#endif
