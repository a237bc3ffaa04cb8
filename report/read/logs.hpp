#pragma once

#include <string_view>

#include "report/read/collector.hpp"
#include "report/read/pasted.hpp"

namespace gpubench::imports {

/// `undo_pasting`, by the lines that the known tools print.
std::vector<ProcessOutput> outputs_in(std::string_view log);

/// Hands each tool's part of the output to that tool's reader. Says whether it found any.
bool read_log(const ProcessOutput& output, Collector& collector);

}  // namespace gpubench::imports
