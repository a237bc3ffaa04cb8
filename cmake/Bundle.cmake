# Run at install time with GPUBENCH_BUNDLE. It makes the installed tree run from any folder, on a
# node with only a driver.

set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
set(build "@PROJECT_BINARY_DIR@")
set(compiler "@CMAKE_CXX_COMPILER@")
set(toolchain "@GPUBENCH_TOOLCHAIN@")
include("@PROJECT_SOURCE_DIR@/cmake/IcuData.cmake")

if(NOT "@GPUBENCH_DLLS@" STREQUAL "")
  # All else is linked statically on Windows.
  set(libraries "@GPUBENCH_DLLS@")
  list(JOIN libraries "\n" lines)
  file(WRITE "${build}/bundled_libraries.txt" "${lines}\n")
  file(INSTALL ${libraries} DESTINATION "${CMAKE_INSTALL_PREFIX}/bin")
  file(GLOB icu_data "${prefix}/bin/icudt*.dll")
  trim_icu_data("${icu_data}" -Wl,--entry=0,--export-all-symbols)
  return()
endif()

file(GLOB programs "@CMAKE_RUNTIME_OUTPUT_DIRECTORY@/gpubench*")
# Empty, except in a cross build, whose libraries this machine's dynamic linker does not know.
# CMake warns of each library that it finds there, which does no harm.
set(cross_folders "@CMAKE_BUILD_RPATH@")

# Drivers, cuBLASLt and NVML are opened at run time, so they are not among the dependencies.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
  DIRECTORIES ${cross_folders} PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|mvec|pthread|rt)\\.so")
list(JOIN libraries "\n" lines)
file(WRITE "${build}/bundled_libraries.txt" "${lines}\n")

foreach(library IN LISTS libraries)
  # One plain file under the name that the loader asks for, in place of a chain of links.
  get_filename_component(name "${library}" NAME)
  get_filename_component(file "${library}" REALPATH)
  if(name MATCHES "^lib(stdc\\+\\+|gcc_s)\\.so")
    # Apart from the rest, since workers may use the node's: see os/linux/runtime_library.hpp.
    set(folder lib/gpubench/runtime)
    file(INSTALL "${file}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}" RENAME ${name})
    execute_process(COMMAND "@CMAKE_STRIP@" --strip-unneeded "${prefix}/${folder}/${name}"
      COMMAND_ERROR_IS_FATAL ANY)
  else()
    file(INSTALL "${file}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/gpubench" RENAME ${name})
  endif()
  if(name MATCHES "^libicudata")
    trim_icu_data("${prefix}/lib/gpubench/${name}" -Wl,-soname,${name},-z,noexecstack)
    # conda-forge's compiler adds its own folder to all that it links.
    execute_process(COMMAND "@PATCHELF@" --remove-rpath "${prefix}/lib/gpubench/${name}"
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()

# CMake's INSTALL_RPATH would keep the compiler's folder.
foreach(program IN LISTS programs)
  get_filename_component(name "${program}" NAME)
  if(name STREQUAL gpubench)
    # RPATH comes before LD_LIBRARY_PATH, where a cluster's modules often put an old libstdc++.
    set(search --force-rpath --set-rpath $ORIGIN/../lib/gpubench:$ORIGIN/../lib/gpubench/runtime)
  else()
    # RUNPATH comes after it, so that `ab` can try another build of any library.
    set(search --set-rpath $ORIGIN/../lib/gpubench)
  endif()
  execute_process(COMMAND "@PATCHELF@" ${search} "${prefix}/bin/${name}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()
