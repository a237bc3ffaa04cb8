#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/verdict/compare/grid.hpp"

namespace gpubench::compare {

/// Gives each run a host name of its own: equal ones get their files' names, or else numbers.
/// `origins` has such a name for each run.
void label_machines(std::span<Run> runs, std::span<const std::string> origins);

/// A column for each device that has results, with a machine's identical cards in one. Where that
/// would leave only one column, they are set against each other, unless `always_folded`.
std::vector<Column> line_up(std::span<const Run> runs, bool always_folded = false);

/// "2 x NVIDIA T4 + Alveo U250 [fpga]".
std::string hardware_text(const std::vector<const DeviceInfo*>& devices);

}  // namespace gpubench::compare
