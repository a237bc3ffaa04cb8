// What wgmma and tcgen05.mma have in common: both take A and B from shared memory, through
// descriptors that CuTe derives from the tiles' layouts. suites/compute/tile_forms.hpp describes
// their kernels' arguments.
#pragma once

#include <cutlass/arch/barrier.h>

#include <cute/tensor.hpp>

#include "kernels/cuda/dialect.cuh"

namespace gpubench::kernels {

using tf32 = cutlass::tfloat32_t;
using fp16 = cutlass::half_t;
using bf16 = cutlass::bfloat16_t;
using fp8 = cutlass::float_e4m3_t;
using int8 = std::int8_t;

template <typename Input>
using SumOf = std::conditional_t<std::is_same_v<Input, int8>, std::int32_t, float>;

/// A row of A or B has 64 bytes, which is two instructions along k.
template <typename Input>
using Depth = cute::Int<64 / sizeof(Input)>;

template <int rows, typename Element, typename Columns>
FUNCTION auto row_major(Element* elements, Columns columns) {
  return cute::make_tensor(cute::make_gmem_ptr(elements),
                           cute::make_shape(cute::Int<rows>{}, columns), cute::LayoutRight{});
}

/// A or B in shared memory, swizzled so that the tensor cores read it with no bank conflict.
template <typename Input, int rows>
struct SharedTile {
  using Layout = decltype(cute::tile_to_shape(cute::GMMA::Layout_K_SW64_Atom<Input>{},
                                              cute::Shape<cute::Int<rows>, Depth<Input>>{}));
  // The swizzle is of addresses, and repeats every 512 bytes.
  alignas(512) std::byte bytes[rows * 64];

  /// The whole block calls this, and must pass a barrier before the tensor cores read the tile.
  FUNCTION auto load(const Input* matrix) {
    auto tile = cute::make_tensor(cute::make_smem_ptr<Input>(bytes), Layout{});
    auto wide = cute::recast<uint4>(tile);
    const auto* source = reinterpret_cast<const uint4*>(matrix);
    for (int i = threadIdx.x; i < 4 * rows; i += blockDim.x) wide(i / 4, i % 4) = source[i];
    // The tensor cores read through the asynchronous proxy, which no barrier orders after stores.
    cutlass::arch::fence_view_async_shared();
    return tile;
  }
};

}  // namespace gpubench::kernels
