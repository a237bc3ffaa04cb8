#include "kernels/cuda/registry.cuh"
#include "kernels/cuda/tcgen05.cuh"

namespace gpubench::kernels {

KernelList tcgen05_kernels() {
  return {COMPILED(multiply_by_tcgen05<tf32>), COMPILED(multiply_by_tcgen05<fp16>),
          COMPILED(multiply_by_tcgen05<bf16>), COMPILED(multiply_by_tcgen05<fp8>),
          COMPILED(multiply_by_tcgen05<int8>)};
}

}  // namespace gpubench::kernels
