#include "kernels/cuda/dialect.cuh"
#include "kernels/cuda/mma.cuh"
#include "kernels/cuda/registry.cuh"

namespace gpubench::kernels {

#include "kernels/cuda/stream_gate.cuh"
#include "kernels/cuda/tensor.cuh"
#include "kernels/portable/barrier.cl"
#include "kernels/portable/branches.cl"
#include "kernels/portable/burn.cl"
#include "kernels/portable/chains.cl"
#include "kernels/portable/chase.cl"
#include "kernels/portable/exchange.cl"
#include "kernels/portable/gemm.cl"
#include "kernels/portable/intensity.cl"
#include "kernels/portable/maths.cl"
#include "kernels/portable/patterns.cl"
#include "kernels/portable/probes.cl"
#include "kernels/portable/projection.cl"
#include "kernels/portable/reads.cl"
#include "kernels/portable/reduction.cl"
#include "kernels/portable/stream.cl"
#include "kernels/portable/tile.cl"

KernelList common_kernels() {
  return {
      COMPILED(await_release),
      COMPILED(fill_words),
      COMPILED(check_words),
      COMPILED(replace_pattern),
      COMPILED(compare_and_spoil),
      COMPILED(project_rows<float>),
      COMPILED(project_rows<double>),
      COMPILED(read_memory<1, 0>),
      COMPILED(read_memory<4, 0>),
      COMPILED(read_memory<4, 1>),
      COMPILED(write_memory<1, 0>),
      COMPILED(write_memory<4, 0>),
      COMPILED(write_memory<4, 1>),
      COMPILED(copy_memory<1, 0>),
      COMPILED(copy_memory<4, 0>),
      COMPILED(copy_memory<4, 1>),
      COMPILED(triad<1, 0>),
      COMPILED(triad<4, 0>),
      COMPILED(triad<4, 1>),
      COMPILED(sum_parts),
      COMPILED(read_one_at_a_time),
      COMPILED(read_strided),
      COMPILED(read_pages),
      COMPILED(read_pages_in_l2),
      COMPILED(read_pages_in_order),
      COMPILED(link_lines),
      COMPILED(warm_lines),
      COMPILED(chase),
      COMPILED(read_shared),
      COMPILED(read_shared_wide),
      COMPILED(count_atomically),
      COMPILED(count_launch),
      COMPILED(apply_functions),
      COMPILED(diverge),
      COMPILED(exchange_at_barriers),
      COMPILED(shuffle_chain),
      COMPILED(vote_chain),
      COMPILED(run_chains<float, 1>),
      COMPILED(run_chains<float, 2>),
      COMPILED(run_chains<float, 4>),
      COMPILED(run_chains<float, 8>),
      COMPILED(run_chains<double, 8>),
      COMPILED(run_chains<half2, 8>),
      COMPILED(run_chains<uint, 8>),
      COMPILED(transform_array<float4, 2>),
      COMPILED(time_blocks<float, 8>),
      COMPILED(multiply_fragments<fp16_m8n8k4>),
      COMPILED(multiply_fragments<fp16_m16n8k8>),
      COMPILED(multiply_fragments<fp16_m16n8k16>),
      COMPILED(multiply_fragments<bf16_m16n8k16>),
      COMPILED(multiply_fragments<tf32_m16n8k8>),
      COMPILED(multiply_fragments<fp8_m16n8k32>),
      COMPILED(multiply_fragments<int8_m8n8k16>),
      COMPILED(multiply_fragments<int8_m16n8k32>),
      COMPILED(multiply_fragments<fp64_m8n8k4>),
      COMPILED(multiply_fragments<fp64_m16n8k8>),
      COMPILED(multiply_tile<double>),
      COMPILED(multiply_tile<float>),
      COMPILED(multiply_tile<half>),
      COMPILED(multiply_tile<uint>),
      COMPILED(trace_warps<float, 8>),
      COMPILED(trace_blocks<float, 1>),
      COMPILED(gemm<float, 128, 128, 8, 0, 0>),
      COMPILED(gemm<float, 128, 128, 8, 0, 1>),
      COMPILED(gemm<float, 64, 64, 16, 0, 0>),
      COMPILED(gemm<float, 64, 64, 16, 0, 1>),
      COMPILED(gemm<double, 128, 128, 8, 0, 0>),
      COMPILED(gemm<double, 128, 128, 8, 0, 1>),
      COMPILED(gemm<double, 64, 64, 16, 0, 0>),
      COMPILED(gemm<double, 64, 64, 16, 0, 1>),
      COMPILED(gemm<float, 128, 256, 8, 0, 0>),
      COMPILED(gemm<float, 128, 256, 8, 1, 0>),
      COMPILED(gemm<float, 128, 128, 8, 1, 0>),
  };
}

}  // namespace gpubench::kernels
