find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME Golden.outputs
  COMMAND Python3::Interpreter -B golden_test.py $<TARGET_FILE:gpubench>
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
