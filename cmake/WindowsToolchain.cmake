# Builds for Windows on Linux, with MinGW and the libraries that scripts/lib/windows.sh prepares.

set(GPUBENCH_TOOLCHAIN "$ENV{GPUBENCH_TOOLCHAIN}" CACHE PATH "A conda-forge environment with nvcc")
set(GPUBENCH_WINDOWS "$ENV{GPUBENCH_WINDOWS}" CACHE PATH "The libraries for Windows")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GPUBENCH_TOOLCHAIN GPUBENCH_WINDOWS)

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(mingw ${GPUBENCH_WINDOWS}/mingw/bin/x86_64-w64-mingw32)
set(CMAKE_C_COMPILER ${mingw}-gcc)
set(CMAKE_CXX_COMPILER ${mingw}-g++)
set(CMAKE_RC_COMPILER ${mingw}-windres)
# A unity build has more sections than the usual object format takes.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -Wl,--stack,8388608")

set(debian ${GPUBENCH_WINDOWS}/debian/usr)
set(conda ${GPUBENCH_WINDOWS}/conda/Library)
set(CMAKE_PREFIX_PATH ${debian} ${conda})
set(CMAKE_FIND_ROOT_PATH ${GPUBENCH_WINDOWS})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${debian}/include)
file(GLOB Boost_DIR ${debian}/lib/*/cmake/Boost-*)

set(CMAKE_CUDA_COMPILER ${GPUBENCH_TOOLCHAIN}/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${GPUBENCH_TOOLCHAIN}/bin/x86_64-conda-linux-gnu-g++)
# The static runtime is for MSVC alone.
set(CUDART_LIBRARY ${GPUBENCH_WINDOWS}/cudart/wheel/nvidia/cuda_runtime/bin/cudart64_12.dll
  CACHE FILEPATH "")

# ICU's need Microsoft's C++ runtime, which Windows does not bring.
file(GLOB GPUBENCH_DLLS ${conda}/bin/icu[diu][tnc][0-9]*.dll ${conda}/bin/msvcp140.dll
  ${conda}/bin/vcruntime140.dll ${conda}/bin/vcruntime140_1.dll ${CUDART_LIBRARY})
