# What `cmake --install` puts beside the programs and the cycle timer, whose folders install them.

if(NOT WIN32)
  add_subdirectory(cli/manual)
endif()

install(FILES README.md CHANGELOG.md DESTINATION share/doc/gpubench)
install(DIRECTORY docs DESTINATION share/doc/gpubench)
install(FILES examples/gated_kernel.cu examples/section_timer.cu DESTINATION share/gpubench)
# Recipes to use, and the built-in profiles and limits to copy from.
install(DIRECTORY configs/ DESTINATION share/gpubench USE_SOURCE_PERMISSIONS
  REGEX "/(CMakeLists\\.txt|[^/]*\\.hpp)$" EXCLUDE)

if(GPUBENCH_BUNDLE AND NOT WIN32)
  install(PROGRAMS scripts/validation/validate DESTINATION .)
  install(FILES scripts/validation/against_pytorch.py scripts/validation/h100_targets.py
    scripts/validation/pytorch_rates.py DESTINATION share/gpubench)
  find_program(PATCHELF patchelf REQUIRED)
endif()

if(GPUBENCH_BUNDLE)
  configure_file(cmake/Bundle.cmake Bundle.cmake @ONLY)
  install(SCRIPT ${PROJECT_BINARY_DIR}/Bundle.cmake)
endif()
