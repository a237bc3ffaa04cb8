# For Bundle.cmake. ICU's data library has 33 MB, of which gpubench needs only the converters.

find_program(icupkg icupkg HINTS "${toolchain}/bin" PATHS /usr/sbin REQUIRED)

# Replaces the library with one that has a sixth of the size. The rest are options for the linker.
function(trim_icu_data library)
  get_filename_component(name "${library}" NAME)
  string(REGEX MATCH "[0-9]+" version "${name}")
  set(folder "${build}/icu")
  file(MAKE_DIRECTORY "${folder}")
  macro(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)
  endmacro()

  # The library holds one package, whose mark "CmnD" comes 12 bytes after its start.
  file(READ "${library}" start LIMIT 65536 HEX)
  string(FIND "${start}" 436d6e44 mark)
  math(EXPR first "${mark} / 2 - 12 + 1")
  set(package icudt${version}l.dat)
  run(tail -c +${first} "${library}" OUTPUT_FILE "${folder}/${package}")
  run("${icupkg}" --list ${package} OUTPUT_FILE "${folder}/items.txt")
  file(STRINGS "${folder}/items.txt" unwanted)
  list(FILTER unwanted EXCLUDE REGEX "\\.cnv$|^cnvalias")
  list(JOIN unwanted "\n" unwanted)
  file(WRITE "${folder}/unwanted.txt" "${unwanted}\n")
  run("${icupkg}" --remove unwanted.txt ${package})

  set(symbol icudt${version}_dat)
  file(WRITE "${folder}/data.s" ".data\n.balign 16\n.globl ${symbol}\n${symbol}:\n.incbin \"${package}\"\n")
  run("${compiler}" -shared -nostdlib -s data.s ${ARGN} -o "${library}")
endfunction()
