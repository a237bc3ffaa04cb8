gpubench_library(kernel_sources)
gpubench_embed(kernel_sources kernels/sources.hpp gpubench::kernels::source_text
  fpga/dialect.cl fpga/gemm.cl fpga/peak.cl fpga/probes.cl fpga/stream.cl
  opencl/cpu_gemm.cl opencl/dialect.cl opencl/matrix_cores.cl
  portable/barrier.cl portable/branches.cl portable/chains.cl
  portable/burn.cl portable/maths.cl portable/tile.cl
  portable/chase.cl portable/exchange.cl portable/gemm.cl portable/intensity.cl portable/patterns.cl
  portable/probes.cl portable/projection.cl portable/reads.cl portable/reduction.cl portable/stream.cl)

if(GPUBENCH_HAS_CUDA)
  function(cuda_kernel_library name source)
    gpubench_library(${name} ${source})
    target_include_directories(${name} PRIVATE cuda/include)
    target_link_libraries(${name} PUBLIC ${GPUBENCH_CUDART})
    # A kernel that spills, or indexes an array in local memory, no longer measures what it claims to.
    target_compile_options(${name} PRIVATE
      -Xptxas=--warn-on-spills,--warn-on-local-memory-usage -Wno-deprecated-gpu-targets
      $<$<BOOL:${GPUBENCH_WERROR}>:-Werror=all-warnings -Xptxas=--warning-as-error>)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  endfunction()

  cuda_kernel_library(cuda_kernels cuda/compiled.cu)

  foreach(form target IN ZIP_LISTS GPUBENCH_CUTE_FORMS GPUBENCH_CUTE_TARGETS)
    cuda_kernel_library(${form}_kernels cuda/${form}.cu)
    target_include_directories(${form}_kernels SYSTEM PRIVATE ${CUTLASS_INCLUDE_DIR})
    target_compile_options(${form}_kernels PRIVATE --expt-relaxed-constexpr)
    set_target_properties(${form}_kernels PROPERTIES CUDA_ARCHITECTURES ${target}-real)
    target_compile_definitions(cuda_kernels INTERFACE GPUBENCH_HAS_${form})
    target_link_libraries(cuda_kernels INTERFACE ${form}_kernels)
  endforeach()
endif()

install(DIRECTORY cuda/include/gpubench TYPE INCLUDE)
