# Run at build time. It writes the definitions of kernels/cuda/table.hpp, from the PTX that nvcc has
# left beside each fatbin, and embeds the fatbins where cuobjdump looks for them.

# How the compiler spells the template arguments that the sources have shorter words for.
set(spellings "gpubench::kernels::=" "unsigned int=uint" "__half=half" "true=1" "false=0"
  "cutlass::tfloat32_t=tf32" "cutlass::half_t=fp16" "cutlass::bfloat16_t=bf16"
  "cutlass::float_e4m3_t=fp8" "signed char=int8")

foreach(stem IN LISTS STEMS)
  string(APPEND images "asm(R\"(.section ${SECTION}\n.balign 8\n${stem}_fatbin:\n"
    ".incbin \"${FOLDER}/${stem}.fatbin\"\n.text)\");\nextern \"C\" const char ${stem}_fatbin[];\n\n")

  file(READ ${SOURCES}/${stem}.cu source)
  file(GLOB listings ${FOLDER}/${stem}/*.ptx)
  list(GET listings 0 listing)
  file(READ ${listing} ptx)
  string(REGEX MATCHALL "\\.entry [^)]*\\)" entries "${ptx}")
  foreach(entry IN LISTS entries)
    string(REGEX MATCH "_Z[A-Za-z0-9_]+" symbol "${entry}")
    execute_process(COMMAND ${DEMANGLER} --no-strip-underscore --no-params ${symbol}
      OUTPUT_VARIABLE name OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    foreach(spelling IN LISTS spellings)
      string(REGEX MATCH "(.*)=(.*)" spelling "${spelling}")
      string(REPLACE "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}" name "${name}")
    endforeach()
    string(FIND "${source}" "COMPILED(${name})" place)
    if(place EQUAL -1)
      message(FATAL_ERROR "${stem}.cu does not list ${name}. It may need another spelling above.")
    endif()

    string(REGEX MATCHALL "\\.param \\.[a-z][0-9]+" sizes "${entry}")
    list(TRANSFORM sizes REPLACE "[^0-9]+([0-9]+)" "\\1 / 8")
    list(JOIN sizes ", " sizes)
    set(counted false)
    if(symbol MATCHES LaunchCount)
      set(counted true)
    endif()
    string(APPEND rows "      {\"${name}\", ${stem}_fatbin, \"${symbol}\", {${sizes}}, ${counted}},\n")
  endforeach()
endforeach()

list(TRANSFORM ARCHITECTURES REPLACE "-.*" "")
list(JOIN ARCHITECTURES ", " ARCHITECTURES)
file(WRITE ${FOLDER}/table.cpp "#include \"kernels/cuda/table.hpp\"

${images}namespace gpubench::kernels {

const std::vector<CompiledKernel>& compiled_kernels() {
  static const std::vector<CompiledKernel> all{
${rows}  };
  return all;
}

std::vector<int> compiled_architectures() { return {${ARCHITECTURES}}; }

}  // namespace gpubench::kernels
")
