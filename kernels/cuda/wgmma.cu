#include "kernels/cuda/registry.cuh"
#include "kernels/cuda/wgmma.cuh"

namespace gpubench::kernels {

KernelList wgmma_kernels() {
  return {COMPILED(multiply_by_wgmma<tf32>), COMPILED(multiply_by_wgmma<fp16>),
          COMPILED(multiply_by_wgmma<bf16>), COMPILED(multiply_by_wgmma<fp8>),
          COMPILED(multiply_by_wgmma<int8>)};
}

}  // namespace gpubench::kernels
