# The stand-in of tests/support/cuda as a cudart DLL, to put under the very worker that is shipped.
# It runs the kernels that the real table names, and so holds that table against their sources.
set(standin ${PROJECT_SOURCE_DIR}/tests/support/cuda)
set(sources devices.cpp driver_api.cpp launch.cpp machine.cpp memory.cpp mma.cpp streams.cpp threads.cpp)
list(TRANSFORM sources PREPEND ${standin}/)
set(kernels compiled.cu tcgen05.cu wgmma.cu)
list(TRANSFORM kernels PREPEND ${PROJECT_SOURCE_DIR}/kernels/cuda/)
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -xc++)

add_library(standin_dll SHARED no_sanitizer.cpp ${sources} ${kernels})
target_include_directories(standin_dll PRIVATE include ${standin}/include)
target_include_directories(standin_dll SYSTEM PRIVATE ${CUDART_INCLUDE_DIR})
target_compile_options(standin_dll PRIVATE -O1 -Wno-unknown-pragmas -fno-strict-aliasing)
target_link_libraries(standin_dll PRIVATE cuda_kernels -static)
set_target_properties(standin_dll PROPERTIES PREFIX "" OUTPUT_NAME cudart64_12 UNITY_BUILD OFF
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
