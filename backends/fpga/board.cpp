#include "backends/fpga/board.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "os/files.hpp"

namespace gpubench::fpga {
namespace {

std::string own_options(const Board& board) {
  std::string text;
  for (const std::string& option : board.options) text += " " + shell_word(option);
  return text;
}

std::string aoc_command(const Board& board, const Design& design) {
  const std::string target =
      board.platform.empty() ? "-march=emulator" : shell_word("-board=" + board.platform);
  // Without it the banks are interleaved, and the flag that picks a buffer's bank does nothing.
  const char* banks = design.group == Group::stream ? " -no-interleaving=default" : "";
  return fmt::format("aoc {}.cl {}{}{} -o {}", name_of(design.group), target, banks,
                     own_options(board), bitstream_name(board, design));
}

std::vector<std::string> vitis_commands(const Board& board, const Design& design) {
  const std::string group = name_of(design.group);
  const std::string target = "-t hw --platform " + shell_word(board.platform);
  std::vector<std::string> commands;
  std::string link =
      fmt::format("v++ -l {}{} -o {}", target, own_options(board), bitstream_name(board, design));
  for (const KernelPorts& kernel : design.kernels()) {
    // A kernel's name and its unit's must fit in 64 characters together.
    const std::string unit = kernel.name == design.stamp() ? "stamp" : kernel.name + "_unit";
    const std::string object = fmt::format("{}.{}.xo", group, unit);
    // Arguments that share a port take turns on it.
    commands.push_back(fmt::format("v++ -c {0} -k {1} --hls.max_memory_ports {1} -o {2} {3}.cl",
                                   target, kernel.name, object, group));
    link += fmt::format(" \\\n    {} --connectivity.nk {}:1:{}", object, kernel.name, unit);
    for (const auto& [argument, bank] : kernel.ports) {
      link += " --connectivity.sp " +
              shell_word(fmt::format("{}.{}:{}[{}]", unit, argument, board.memory, bank));
    }
  }
  commands.push_back(link);
  return commands;
}

constexpr const char* script_form = R"sh(#!/bin/sh
# {0}
# Usage: build.sh [GROUP...]
# Synthesises the groups, by default all of them, smallest first. Each can take hours, and can be
# measured as soon as it is there. One that is already built from these sources is left alone.
set -eu
cd "$(dirname "$0")"

# The file is whole, and its recipe has the digest of the same kernels and the same commands.
is_built() {{ sha256sum --check --status "$1.sha256" 2>/dev/null && grep -qsx "$2" "$1.recipe"; }}
{1}
[ $# -gt 0 ] || set -- {2}
for group; do
  case $group in
    {3}) "build_$group" ;;
    *) echo "There is no group $group. There are: {2}" >&2 && exit 2 ;;
  esac
done
)sh";

constexpr const char* function_form = R"sh(
build_{0}() {{
  if is_built {1} {2}; then return; fi
  rm -f {1}.sha256
  {3}
  sha256sum {1} >{1}.sha256
  echo {2} >{1}.recipe
}}
)sh";

}  // namespace

std::string bitstream_name(const Board& board, const Design& design) {
  return name_of(design.group) + (board.tool == Tool::aoc ? ".aocx" : ".xclbin");
}

std::string build_script(const Board& board) {
  std::string functions;
  std::vector<std::string> groups;
  for (const Design& design : board.designs) {
    groups.push_back(name_of(design.group));
    const std::string commands = board.tool == Tool::aoc
                                     ? aoc_command(board, design)
                                     : join(vitis_commands(board, design), "\n  ");
    functions +=
        fmt::format(fmt::runtime(function_form), groups.back(), bitstream_name(board, design),
                    os::sha256(design.stamp() + commands).substr(0, 16), commands);
  }
  return fmt::format(fmt::runtime(script_form), written_by, functions, join(groups, " "),
                     join(groups, " | "));
}

}  // namespace gpubench::fpga
