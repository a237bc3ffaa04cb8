// Data-centre Blackwell's full rate. One thread issues the instructions, and a block's 128 x 256
// sums stay in tensor memory until its four warps read them back.
#pragma once

#include <cute/arch/tmem_allocator_sm100.hpp>

#include "kernels/cuda/shared_tiles.cuh"

namespace gpubench::kernels {

template <typename Input, int rows, int columns>
FUNCTION auto tcgen05_atom() {
  using namespace cute;
  constexpr auto along_k = UMMA::Major::K;
  if constexpr (std::is_same_v<Input, tf32>) {
    return SM100_MMA_TF32_SS<Input, Input, float, rows, columns, along_k, along_k>{};
  } else if constexpr (std::is_same_v<Input, int8>) {
    return SM100_MMA_S8_SS<Input, Input, std::int32_t, rows, columns, along_k, along_k>{};
  } else if constexpr (std::is_same_v<Input, fp8>) {
    using AlongK = cute::integral_constant<UMMA::Major, along_k>;
    using Unscaled = cute::integral_constant<UMMA::ScaleIn, UMMA::ScaleIn::One>;
    return MMA_Traits<SM100_MMA_F8F6F4_SS, Input, Input, float, C<rows>, C<columns>, AlongK, AlongK,
                      Unscaled, Unscaled>{};
  } else {
    return SM100_MMA_F16BF16_SS<Input, Input, float, rows, columns, along_k, along_k>{};
  }
}

/// A barrier orders tcgen05's instructions only between these fences. CuTe has no name for them.
FUNCTION void tcgen05_barrier() {
  asm volatile("tcgen05.fence::before_thread_sync;" ::: "memory");
  __syncthreads();
  asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");
}

/// Gives up after a second, so that a mistake here costs a wrong answer and does not hang the card.
FUNCTION void await_briefly(const u64* barrier) {
  const u64 start = wall_clock();
  while (!cutlass::arch::ClusterBarrier::try_wait(barrier, 0)) {
    if (wall_clock() - start > 1'000'000'000) return;
  }
}

template <typename Input>
KERNEL void BLOCK_SIZE(128, 1) multiply_by_tcgen05(COUNTED const Input* a, const Input* b,
                                                   SumOf<Input>* sums, u32* units, u32 passes) {
  using namespace cute;
  count_this_launch();
  constexpr int rows = 128, columns = 256;
  auto mma = make_tiled_mma(tcgen05_atom<Input, rows, columns>());
  auto whole = mma.get_slice(0);

  __shared__ SharedTile<Input, rows> a_tile;
  __shared__ SharedTile<Input, columns> b_tile;
  __shared__ u64 finished;
  __shared__ u32 tensor_memory;
  Tensor a_descriptors = whole.make_fragment_A(whole.partition_A(a_tile.load(a)));
  Tensor b_descriptors = whole.make_fragment_B(whole.partition_B(b_tile.load(b)));
  Tensor stored =
      whole.partition_C(row_major<rows>(sums + u64{blockIdx.x} * rows * columns, Int<columns>{}));
  Tensor d = whole.make_fragment_C(stored);

  // A multiprocessor has room for two blocks' sums. A third waits here until one of them ends.
  const bool is_first_warp = cutlass::canonical_warp_idx_sync() == 0;
  TMEM::Allocator1Sm allocator;
  if (is_first_warp) {
    allocator.allocate(columns, &tensor_memory);
    allocator.release_allocation_lock();
  }
  if (threadIdx.x == 0) {
    cutlass::arch::ClusterBarrier::init(&finished, 1);
    cutlass::arch::fence_barrier_init();
  }
  tcgen05_barrier();
  // The shuffle tells the compiler that all lanes agree, and so keeps the loop in uniform
  // registers.
  d.data() = __shfl_sync(~0U, tensor_memory, 0);

  if (is_first_warp) {
    mma.accumulate_ = UMMA::ScaleOut::Zero;
    NO_UNROLL
    for (u32 pass = 0; pass < passes; ++pass) {
      UNROLL
      for (int step = 0; step < size<2>(a_descriptors); ++step) {
        gemm(mma, a_descriptors(_, _, step), b_descriptors(_, _, step), d);
        mma.accumulate_ = UMMA::ScaleOut::One;
      }
    }
    cutlass::arch::umma_arrive(&finished);
    await_briefly(&finished);
  }
  tcgen05_barrier();

  // Each thread has a row, which is more than its registers hold. So it goes in pieces.
  auto load = make_tmem_copy(SM100_TMEM_LOAD_32dp32b32x{}, d);
  auto own = load.get_slice(threadIdx.x);
  Tensor sources = group_modes<1, -1>(own.partition_S(d));
  Tensor targets = group_modes<1, -1>(own.partition_D(stored));
  Tensor piece = make_tensor<SumOf<Input>>(shape(targets(_, 0)));
  UNROLL
  for (int i = 0; i < size<1>(targets); ++i) {
    copy(load, sources(_, i), piece);
    cutlass::arch::fence_view_async_tmem_load();
    copy(AutoVectorizingCopy{}, piece, targets(_, i));
  }
  if (threadIdx.x == 0) units[blockIdx.x] = unit_id();

  tcgen05_barrier();
  if (is_first_warp) allocator.free(tensor_memory, columns);
}

}  // namespace gpubench::kernels
