find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(subject layers notices prolog setup tidy validate)
  add_test(NAME Scripts.${subject} COMMAND Python3::Interpreter -B -m unittest ${subject}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Scripts.${subject} PROPERTIES TIMEOUT 120)
endforeach()
