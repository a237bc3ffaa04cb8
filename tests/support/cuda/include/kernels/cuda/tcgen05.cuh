// Takes the place of kernels/cuda/tcgen05.cuh, whose descriptors only a card can read.
#pragma once

#include "tests/support/cuda/whole_tiles.hpp"

namespace gpubench::kernels {

template <typename Input>
KERNEL void multiply_by_tcgen05(COUNTED const Input* a, const Input* b, SumOf<Input>* sums,
                                u32* units, u32 passes) {
  count_this_launch();
  multiply_whole_tile(100, 128, a, b, sums, units, passes);
}

}  // namespace gpubench::kernels
