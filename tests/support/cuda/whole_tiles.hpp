// What a block of wgmma or of tcgen05.mma leaves behind, by plain loops.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <type_traits>
#include <vector>

#include "kernels/cuda/dialect.cuh"
#include "tests/support/cuda/machine.hpp"
#include "tests/support/cuda/mma.hpp"

namespace gpubench::kernels {

using tf32 = float;
using fp16 = __half;
using bf16 = __nv_bfloat16;
using fp8 = __nv_fp8_e4m3;
using int8 = std::int8_t;

template <typename Input>
using SumOf = std::conditional_t<std::is_same_v<Input, int8>, std::int32_t, float>;

template <typename Input>
constexpr const char* type_name = std::is_same_v<Input, tf32>   ? "tf32"
                                  : std::is_same_v<Input, fp16> ? "fp16"
                                  : std::is_same_v<Input, bf16> ? "bf16"
                                  : std::is_same_v<Input, fp8>  ? "fp8"
                                                                : "int8";

template <typename Input>
void multiply_whole_tile(int capability, int rows, const Input* a, const Input* b,
                         SumOf<Input>* sums, u32* units, u32 passes) {
  if (standin::machine().model.capability != capability || block_size() != 128) {
    standin::abort_with("this card, or a block of this size, cannot run the instruction");
  }
  if (thread_id() != 0) return;
  standin::execute_tile(type_name<Input>, rows, a, b, sums + block_id() * rows * 256, passes);
  units[block_id()] = unit_id();
}

}  // namespace gpubench::kernels
