# Broken OpenCL drivers: one crashes as it loads, and one needs a library that is not on the path.
add_library(crashing_icd MODULE broken_icd.cpp)
add_library(icd_dependency SHARED broken_icd.cpp)
add_library(unloadable_icd MODULE broken_icd.cpp)
target_link_libraries(unloadable_icd PRIVATE icd_dependency)
target_link_options(unloadable_icd PRIVATE LINKER:--no-as-needed)
set_target_properties(unloadable_icd PROPERTIES SKIP_BUILD_RPATH ON)

gpubench_test(doctor_tests SOURCES diagnosis_test.cpp hardware_test.cpp opencl_test.cpp
  LINKS cli program_under_test)
add_dependencies(doctor_tests crashing_icd unloadable_icd)
target_compile_definitions(doctor_tests PRIVATE
  GPUBENCH_CRASHING_ICD="$<TARGET_FILE:crashing_icd>"
  GPUBENCH_UNLOADABLE_ICD="$<TARGET_FILE:unloadable_icd>")

if(GPUBENCH_HAS_CUDA)
  cmake_path(GET CUDART_LIBRARY PARENT_PATH toolkit_libraries)
  find_file(CUDA_STUB stubs/libcuda.so HINTS ${toolkit_libraries})
  target_sources(doctor_tests PRIVATE cuda_test.cpp nccl_test.cpp)
  add_dependencies(doctor_tests gpubench-cuda standin_worker)
  target_compile_definitions(doctor_tests PRIVATE
    GPUBENCH_CUDA_STUB="$<$<BOOL:${CUDA_STUB}>:${CUDA_STUB}>"
    GPUBENCH_STANDIN_WORKER="$<TARGET_FILE:standin_worker>"
    GPUBENCH_STANDIN_NCCL="$<TARGET_FILE:standin_nccl>"
    GPUBENCH_STANDIN_CUBLASLT="$<TARGET_FILE:standin_cublaslt>")
endif()
