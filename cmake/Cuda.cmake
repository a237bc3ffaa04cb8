# Finds the CUDA toolkit, and sets GPUBENCH_HAS_CUDA. nvcc compiles only device code, so CUDA is not
# among the languages of the project, and a build for Windows needs no MSVC.

set(GPUBENCH_HAS_CUDA OFF)
if(NOT GPUBENCH_CUDA)
  message(NOTICE "gpubench: leaving out the CUDA back end, because GPUBENCH_CUDA is off.")
  return()
endif()

find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
  PATH_SUFFIXES bin)
set(release 0)
if(CMAKE_CUDA_COMPILER)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner)
  if(banner MATCHES "release ([0-9.]+)")
    set(release ${CMAKE_MATCH_1})
  endif()
endif()
if(release VERSION_LESS 12)
  unset(CMAKE_CUDA_COMPILER CACHE)
  if(NOT GPUBENCH_CUDA STREQUAL AUTO)
    message(FATAL_ERROR "GPUBENCH_CUDA is on, but there is no nvcc of toolkit 12 or newer.")
  endif()
  message(NOTICE "gpubench: leaving out the CUDA back end, because there is no nvcc of toolkit 12 "
    "or newer. NVIDIA cards can still be measured through OpenCL.")
  return()
endif()

# Each family's first member runs on the rest of it. Ada has its own because its registers and
# shared memory differ. The newest also ships as PTX, for cards that come later.
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE supported)
if(CMAKE_CUDA_ARCHITECTURES STREQUAL every)
  set(CMAKE_CUDA_ARCHITECTURES "")
  set(wanted 60 70 75 80 86 89 90 100 110 120)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    # Jetson Orin runs no code but its own. Thor is sm_110, which CUDA 12 reaches only through PTX.
    set(wanted 75 80 86 87 89 90 100 110 120)
    if(NOT supported MATCHES "sm_110\n")
      set(CMAKE_CUDA_ARCHITECTURES 90-virtual)
    endif()
  endif()
  foreach(architecture IN LISTS wanted)
    if(supported MATCHES "sm_${architecture}\n")
      if(WIN32 AND architecture MATCHES "^(60|75|80|89|90)$")
        # In case a driver for Windows refuses machine code that was made on Linux.
        list(APPEND CMAKE_CUDA_ARCHITECTURES ${architecture}-virtual)
      endif()
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${architecture}-real)
      set(newest ${architecture})
    endif()
  endforeach()
  list(APPEND CMAKE_CUDA_ARCHITECTURES ${newest}-virtual)
elseif(NOT CMAKE_CUDA_ARCHITECTURES)
  # CMake's own "native" fails on a machine with no GPU.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE cards ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" cards "${cards}")
  list(TRANSFORM cards REPLACE "[.\n]" "")
  list(REMOVE_DUPLICATES cards)
  foreach(card IN LISTS cards)
    if(card GREATER_EQUAL 60 AND supported MATCHES "sm_${card}\n")
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${card})
    else()
      message(WARNING "CUDA ${release} cannot build machine code for this machine's sm_${card}.")
    endif()
  endforeach()
  if(NOT CMAKE_CUDA_ARCHITECTURES AND EXISTS /etc/nv_tegra_release)
    set(CMAKE_CUDA_ARCHITECTURES native)  # A Jetson's nvidia-smi may be missing, or answer N/A.
  elseif(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 90)
  endif()
endif()

cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH GPUBENCH_TOOLKIT)
cmake_path(GET GPUBENCH_TOOLKIT PARENT_PATH GPUBENCH_TOOLKIT)
file(GLOB toolkit_parts ${GPUBENCH_TOOLKIT}/targets/*)
find_path(CUDART_INCLUDE_DIR cuda_runtime_api.h HINTS ${GPUBENCH_TOOLKIT} ${toolkit_parts}
  PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(cudart_name cudart_static)
if(GPUBENCH_SHARED_CUDART)
  set(cudart_name cudart)
endif()
find_library(CUDART_LIBRARY ${cudart_name} HINTS ${GPUBENCH_TOOLKIT} ${toolkit_parts}
  PATH_SUFFIXES lib64 lib REQUIRED)
add_library(cudart INTERFACE)
target_include_directories(cudart SYSTEM INTERFACE ${CUDART_INCLUDE_DIR})
target_link_libraries(cudart INTERFACE ${CUDART_LIBRARY} $<$<PLATFORM_ID:Linux>:dl rt pthread>)

# A kernel that spills, or indexes an array in local memory, no longer measures what it claims to.
set(GPUBENCH_NVCC ${CMAKE_CUDA_COMPILER} -std=c++17 -I${PROJECT_SOURCE_DIR}/kernels/cuda/include
  -Xptxas=--warn-on-spills,--warn-on-local-memory-usage -Wno-deprecated-gpu-targets)
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
list(APPEND GPUBENCH_NVCC ${flags})
if(GPUBENCH_WERROR)
  list(APPEND GPUBENCH_NVCC -Werror=all-warnings -Xptxas=--warning-as-error)
endif()
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND GPUBENCH_NVCC -ccbin=${CMAKE_CUDA_HOST_COMPILER})
endif()

# gpubench_nvcc(OUTPUT SOURCE OPTION... [BEFORE COMMAND...])
function(gpubench_nvcc output source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" BEFORE)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
  add_custom_command(OUTPUT ${output} ${arg_BEFORE}
    COMMAND ${GPUBENCH_NVCC} -I${PROJECT_SOURCE_DIR} ${arg_UNPARSED_ARGUMENTS} -MD -MF ${output}.d
            -MT ${output} ${source} -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d VERBATIM)
endfunction()

# Hopper's and Blackwell's own tensor instructions, each of which has a target to itself.
find_path(CUTLASS_INCLUDE_DIR cute/arch/tmem_allocator_sm100.hpp
  HINTS ENV GPUBENCH_CUTLASS ENV CONDA_PREFIX PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH)
if(NOT CUTLASS_INCLUDE_DIR)
  message(NOTICE "gpubench: leaving out wgmma and tcgen05, the full rate of an H100's and a B200's "
    "tensor cores, because there are no headers of CUTLASS 4. Name their prefix in GPUBENCH_CUTLASS.")
else()
  set(GPUBENCH_CUTE_FORMS wgmma)
  set(GPUBENCH_CUTE_TARGETS 90a)
  if(supported MATCHES "sm_100\n")
    list(APPEND GPUBENCH_CUTE_FORMS tcgen05)
    list(APPEND GPUBENCH_CUTE_TARGETS 100a)
  endif()
endif()

set(GPUBENCH_HAS_CUDA ON)
message(STATUS "gpubench: CUDA ${release}, for architectures ${CMAKE_CUDA_ARCHITECTURES}")
