gpubench_test(health_test
  SOURCES bands_test.cpp by_design_test.cpp command_test.cpp
          expectation_test.cpp fabric_test.cpp problems_test.cpp
          reference_test.cpp topology_test.cpp
  LINKS report program_under_test)
target_compile_definitions(health_test PRIVATE
  GPUBENCH_H200="${PROJECT_SOURCE_DIR}/examples/h200.json")
