# Builds for aarch64 on x86-64, with the compilers and libraries that scripts/lib/cross.sh fetches.

set(GPUBENCH_ARM_TOOLCHAIN "$ENV{GPUBENCH_ARM_TOOLCHAIN}" CACHE PATH "A conda-forge environment")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GPUBENCH_ARM_TOOLCHAIN)
set(arm_glibc ${GPUBENCH_ARM_TOOLCHAIN}/aarch64-conda-linux-gnu/sysroot)
set(arm_debian ${GPUBENCH_ARM_TOOLCHAIN}/debian/usr)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER ${GPUBENCH_ARM_TOOLCHAIN}/bin/aarch64-conda-linux-gnu-g++)
set(CMAKE_CUDA_COMPILER ${GPUBENCH_ARM_TOOLCHAIN}/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
# nvcc would look for its headers and tools in a folder for Arm. Device code needs none of Arm's own.
set(CMAKE_CUDA_FLAGS "--target-directory x86_64-linux")
# CMake would take the runtime for x86-64, which lies beside nvcc.
set(CUDART_LIBRARY ${GPUBENCH_ARM_TOOLCHAIN}/cudart/wheel/nvidia/cuda_runtime/lib/libcudart_static.a
  CACHE FILEPATH "")

set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_PREFIX_PATH ${arm_debian})
# Debian's packages take it for granted that the compiler searches their headers' folder.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${arm_debian}/include)
set(CMAKE_FIND_ROOT_PATH ${arm_debian} ${arm_glibc})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

# RPATH, unlike RUNPATH, also serves the libraries' own dependencies, for qemu and for Bundle.cmake.
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-Wl,--disable-new-dtags \"-Wl,-rpath-link,${arm_debian}/lib/aarch64-linux-gnu\"")
file(GLOB arm_runtime ${GPUBENCH_ARM_TOOLCHAIN}/lib/gcc/aarch64-conda-linux-gnu/*)
set(CMAKE_BUILD_RPATH ${arm_runtime} ${arm_debian}/lib/aarch64-linux-gnu)
# For the program that writes the man page.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${arm_glibc})
