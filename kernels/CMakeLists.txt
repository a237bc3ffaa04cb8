gpubench_library(kernel_sources)
gpubench_embed(kernel_sources kernels/sources.hpp gpubench::kernels::source_text
  fpga/dialect.cl fpga/gemm.cl fpga/peak.cl fpga/probes.cl fpga/stream.cl
  opencl/cpu_gemm.cl opencl/dialect.cl opencl/matrix_cores.cl
  portable/barrier.cl portable/branches.cl portable/chains.cl
  portable/burn.cl portable/maths.cl portable/tile.cl
  portable/chase.cl portable/exchange.cl portable/gemm.cl portable/intensity.cl portable/patterns.cl
  portable/probes.cl portable/projection.cl portable/reads.cl portable/reduction.cl portable/stream.cl)

if(GPUBENCH_HAS_CUDA)
  # The fatbin of cuda/STEM.cu. Architectures are as in CMake: 90, 90-real, 90-virtual.
  function(add_fatbin stem architectures)
    foreach(architecture IN LISTS architectures)
      string(REGEX REPLACE "-.*" "" number ${architecture})
      if(NOT architecture MATCHES virtual)
        list(APPEND targets -gencode=arch=compute_${number},code=sm_${number})
      endif()
      if(NOT architecture MATCHES real)
        list(APPEND targets -gencode=arch=compute_${number},code=compute_${number})
      endif()
    endforeach()
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${stem})
    gpubench_nvcc(${stem}.fatbin ${CMAKE_CURRENT_SOURCE_DIR}/cuda/${stem}.cu
      -fatbin ${targets} --keep --keep-dir ${folder} ${ARGN}
      BEFORE COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder} COMMAND ${CMAKE_COMMAND} -E make_directory ${folder})
  endfunction()

  add_fatbin(compiled "${CMAKE_CUDA_ARCHITECTURES}")
  foreach(form target IN ZIP_LISTS GPUBENCH_CUTE_FORMS GPUBENCH_CUTE_TARGETS)
    add_fatbin(${form} ${target}-real -isystem ${CUTLASS_INCLUDE_DIR} --expt-relaxed-constexpr)
  endforeach()

  set(stems compiled ${GPUBENCH_CUTE_FORMS})
  list(TRANSFORM stems APPEND .fatbin OUTPUT_VARIABLE fatbins)
  string(REGEX REPLACE "nm$" "c++filt" beside_nm "${CMAKE_NM}")
  find_program(GPUBENCH_DEMANGLER NAMES ${beside_nm} c++filt REQUIRED)
  add_custom_command(OUTPUT table.cpp
    COMMAND ${CMAKE_COMMAND} "-DSTEMS=${stems}" "-DARCHITECTURES=${CMAKE_CUDA_ARCHITECTURES}"
            -DSOURCES=${CMAKE_CURRENT_SOURCE_DIR}/cuda -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}
            -DDEMANGLER=${GPUBENCH_DEMANGLER} "-DSECTION=$<IF:$<BOOL:${WIN32}>,.rdata$<COMMA>\"dr\",.nv_fatbin$<COMMA>\"a\">"
            -P ${PROJECT_SOURCE_DIR}/cmake/KernelTable.cmake
    DEPENDS ${fatbins} ${PROJECT_SOURCE_DIR}/cmake/KernelTable.cmake VERBATIM)
  gpubench_library(cuda_kernels table.cpp)
  set_target_properties(cuda_kernels PROPERTIES UNITY_BUILD OFF CXX_COMPILER_LAUNCHER "")
endif()

install(DIRECTORY cuda/include/gpubench TYPE INCLUDE)
