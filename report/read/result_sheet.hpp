#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "report/read/collector.hpp"

namespace gpubench {

/// Those that a sheet of results must have.
std::vector<std::string> result_sheet_columns();

/// gpubench's own CSV, or a sheet that someone typed. Throws UsageError with the line and the
/// column.
void read_result_sheet(std::string_view text, imports::Collector& collector);

}  // namespace gpubench
