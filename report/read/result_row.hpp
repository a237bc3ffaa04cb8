#pragma once

#include "report/read/result_cells.hpp"
#include "report/read/result_sheet.hpp"

/// What one row of a sheet of results holds. Each throws UsageError with the line and the column.
namespace gpubench::imports {

DeviceInfo device_in(const Cells& cells);

/// Without its device. `cards` is their number in the machine, where the sheet says so.
Result result_in(const Cells& cells, int cards);

/// Adds the problems and gaps that an exported row names for its device.
void read_saved_verdict(const Cells& cells, Verdict& verdict);

/// The cards that a typed row stands for.
struct Cards {
  std::string name;  ///< "H100" of "8 x H100".
  int count = 0;     ///< From that name or from a column. Zero where the row does not say.
};
Cards cards_in(const Cells& cells);

}  // namespace gpubench::imports
