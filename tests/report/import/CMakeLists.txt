gpubench_test(import_test
  SOURCES bad_input_test.cpp causes_test.cpp explained_test.cpp model_config_test.cpp multi_gpu_tools_test.cpp
          logged_errors_test.cpp nccl_environment_test.cpp
          own_benchmarks_test.cpp pasted_test.cpp prometheus_test.cpp published_test.cpp
          round_trip_test.cpp sheet_test.cpp tools_test.cpp
  LINKS cli rapidcheck program_under_test)
target_compile_definitions(import_test PRIVATE GPUBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  GPUBENCH_PROMTOOL="${PROJECT_SOURCE_DIR}/build/prometheus/usr/bin/promtool"
  GPUBENCH_USERS_PROGRAM="$<TARGET_FILE:users_program>")

add_executable(users_program users_program.cpp)
target_link_libraries(users_program PRIVATE project_options benchmark::benchmark)
add_dependencies(import_test users_program)
