// Hopper's full rate. A block is one warpgroup, whose registers hold a 64 x 256 tile of sums.
#pragma once

#include "kernels/cuda/shared_tiles.cuh"

namespace gpubench::kernels {

template <typename Input>
KERNEL void BLOCK_SIZE(128, 1) multiply_by_wgmma(COUNTED const Input* a, const Input* b,
                                                 SumOf<Input>* sums, u32* units, u32 passes) {
  using namespace cute;
  count_this_launch();
  constexpr int rows = 64, columns = 256;
  using Tile = Shape<Int<rows>, Int<columns>, Depth<Input>>;
  auto mma = make_tiled_mma(GMMA::ss_op_selector<Input, Input, SumOf<Input>, Tile>());
  auto own = mma.get_slice(threadIdx.x);

  __shared__ SharedTile<Input, rows> a_tile;
  __shared__ SharedTile<Input, columns> b_tile;
  Tensor a_descriptors = own.partition_fragment_A(a_tile.load(a));
  Tensor b_descriptors = own.partition_fragment_B(b_tile.load(b));
  Tensor stored =
      own.partition_C(row_major<rows>(sums + u64{blockIdx.x} * rows * columns, Int<columns>{}));
  Tensor d = own.make_fragment_C(stored);
  clear(d);
  __syncthreads();

  // Instructions on one tile of sums need no wait between them, so the pipeline never drains.
  warpgroup_fence_operand(d);
  NO_UNROLL
  for (u32 pass = 0; pass < passes; ++pass) {
    warpgroup_arrive();
    gemm(mma, a_descriptors, b_descriptors, d);
    warpgroup_commit_batch();
  }
  warpgroup_wait<0>();
  warpgroup_fence_operand(d);

  copy(AutoVectorizingCopyWithAssumedAlignment<64>{}, d, stored);
  if (threadIdx.x == 0) units[blockIdx.x] = unit_id();
}

}  // namespace gpubench::kernels
