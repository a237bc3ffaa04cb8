gpubench_library(kernel_sources)
gpubench_embed(kernel_sources kernels/sources.hpp gpubench::kernels::source_text
  fpga/dialect.cl fpga/gemm.cl fpga/peak.cl fpga/probes.cl fpga/stream.cl
  opencl/cpu_gemm.cl opencl/dialect.cl portable/barrier.cl portable/branches.cl portable/chains.cl
  portable/burn.cl portable/maths.cl
  portable/chase.cl portable/exchange.cl portable/gemm.cl portable/intensity.cl portable/patterns.cl
  portable/probes.cl portable/projection.cl portable/reads.cl portable/reduction.cl portable/stream.cl)

if(GPUBENCH_HAS_CUDA)
  gpubench_library(cuda_kernels cuda/compiled.cu)
  target_include_directories(cuda_kernels PRIVATE cuda/include)
  target_link_libraries(cuda_kernels PUBLIC ${GPUBENCH_CUDART})
  # A kernel that spills, or indexes an array in local memory, no longer measures what it claims to.
  target_compile_options(cuda_kernels PRIVATE
    -Xptxas=--warn-on-spills,--warn-on-local-memory-usage -Wno-deprecated-gpu-targets
    $<$<BOOL:${GPUBENCH_WERROR}>:-Werror=all-warnings -Xptxas=--warning-as-error>)
  set_target_properties(cuda_kernels PROPERTIES UNITY_BUILD OFF)
endif()

install(DIRECTORY cuda/include/gpubench TYPE INCLUDE)
