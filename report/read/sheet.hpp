#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpubench {

/// Gets what a reader has to say of a file that it can read nevertheless.
using Warn = std::function<void(const std::string&)>;

/// Names in lower case.
struct SheetColumns {
  std::vector<std::string> required;
  std::vector<std::string> optional;
};

struct SheetRow {
  int line = 0;
  /// For the required columns and then the optional ones. Absent where the header lacks one.
  std::vector<std::optional<std::string>> cells;
  bool is_total = false;  ///< It says so before its first number.
  char separator = ',';
  bool may_be_cut_off = false;  ///< The file stops within its line.
};

/// Whether some line names all of `columns`.
bool has_header(std::string_view text, const std::vector<std::string>& columns);

/// Says which columns the line most like a header lacks. Empty when no line has most of them.
std::string header_fault(std::string_view text, const std::vector<std::string>& columns);

/// The named columns of CSV as people and spreadsheets save it: with commas, semicolons, tabs or
/// bars, any line ends, headings in any case and order, other columns, blank rows, comments, and a
/// title above the header. Throws UsageError with the line.
void read_sheet(std::string_view text, const SheetColumns& columns,
                const std::function<void(const SheetRow&)>& take, const Warn& warn = {});

}  // namespace gpubench
