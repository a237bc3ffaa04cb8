gpubench_test(verdict_test SOURCES evidence_test.cpp properties_test.cpp saved_test.cpp
  LINKS report rapidcheck program_under_test)
target_compile_definitions(verdict_test PRIVATE GPUBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
