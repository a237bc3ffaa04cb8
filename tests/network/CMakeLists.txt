find_program(OPEN_MPI_LAUNCHER mpirun.openmpi)
find_program(MPICH_LAUNCHER mpirun.mpich)

gpubench_test(network_tests SOURCES command_test.cpp simulation_test.cpp
  LINKS cli program_under_test)
target_compile_definitions(network_tests PRIVATE
  GPUBENCH_OPEN_MPI="${OPEN_MPI_LAUNCHER}" GPUBENCH_MPICH="${MPICH_LAUNCHER}")
if(GPUBENCH_HAS_CUDA)
  add_dependencies(network_tests standin_worker)
  target_compile_definitions(network_tests PRIVATE
    GPUBENCH_STANDIN_WORKER="$<TARGET_FILE:standin_worker>")
endif()
