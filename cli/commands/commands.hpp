#pragma once

#include <vector>

#include "cli/command.hpp"

namespace gpubench {

constexpr const char* program_summary =
    "Measures GPUs and FPGAs through CUDA and OpenCL, and verifies what it measures.";

Command run_command();
Command list_command();
Command devices_command();
Command doctor_command();
Command health_command();
Command topology_command();
Command network_command();
Command reference_command();
Command report_command();
Command compare_command();
Command baseline_command();
Command check_command();
Command ab_command();
Command fleet_command();
Command history_command();
Command bitstream_command();
Command help_command(const std::vector<Command>& others);

inline std::vector<Command> all_commands() {
  std::vector<Command> commands{
      run_command(),    list_command(),     devices_command(),  doctor_command(),
      health_command(), topology_command(), network_command(),  reference_command(),
      report_command(), compare_command(),  baseline_command(), check_command(),
      ab_command(),     fleet_command(),    history_command(),  bitstream_command()};
  commands.push_back(help_command(commands));
  return commands;
}

}  // namespace gpubench
