gpubench_test(history_test SOURCES command_test.cpp review_test.cpp simulation_test.cpp
  LINKS report program_under_test)
