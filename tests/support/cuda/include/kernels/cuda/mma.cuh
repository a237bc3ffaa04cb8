#pragma once

// Takes the place of kernels/cuda/mma.cuh, which is all inline PTX.

#include "kernels/cuda/fragments.cuh"
#include "tests/support/cuda/mma.hpp"

namespace gpubench::kernels {

#define STANDIN_MMA(name)                                        \
  inline void mma(name, void* d, const void* a, const void* b) { \
    standin::execute_mma(#name, d, a, b);                        \
  }

STANDIN_MMA(fp16_m8n8k4)
STANDIN_MMA(fp16_m16n8k8)
STANDIN_MMA(fp16_m16n8k16)
STANDIN_MMA(bf16_m16n8k16)
STANDIN_MMA(tf32_m16n8k8)
STANDIN_MMA(fp8_m16n8k32)
STANDIN_MMA(int8_m8n8k16)
STANDIN_MMA(int8_m16n8k32)
STANDIN_MMA(fp64_m8n8k4)
STANDIN_MMA(fp64_m16n8k8)

}  // namespace gpubench::kernels
