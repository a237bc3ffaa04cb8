#pragma once

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/quantity.hpp"
#include "report/read/sheet.hpp"
#include "report/read/typed_cells.hpp"

namespace gpubench::imports {

// clang-format off
/// The first four are required.
enum class Column : std::uint8_t {
  device, benchmark, value, unit, host, params, device_name, kind, emulated, driver, method,
  headline, status, low, high, better, limit, reason, sweep, source, caveat, limit_basis, backend,
  runtime, uuid, pci, unmapped, complete, time, xids, ecc_corrected, ecc_uncorrected, error,
  error_bound, timer_fault, stall_seconds, stall_share, leak_bytes, hosts, csv_version, problems,
  gaps, verdict, count, cards, gpus, quantity, date
};
constexpr auto names_of(Column /*tag*/) {
  return std::array{"device", "benchmark", "value", "unit", "host", "params", "device_name", "kind",
                    "emulated", "driver", "method", "headline", "status", "low", "high", "better",
                    "limit", "reason", "sweep", "source", "caveat", "limit_basis", "backend",
                    "runtime", "uuid", "pci", "unmapped", "complete", "time", "xids",
                    "ecc_corrected", "ecc_uncorrected", "error", "error_bound", "timer_fault",
                    "stall_seconds", "stall_share", "leak_bytes", "hosts", "csv_version",
                    "problems", "gaps", "verdict", "count", "cards", "gpus", "quantity", "date"};
}
// clang-format on

/// Those that hold the `details` of their name, which a verdict may rest on.
inline constexpr std::array detail_columns{
    Column::error,       Column::error_bound, Column::timer_fault, Column::stall_seconds,
    Column::stall_share, Column::leak_bytes,  Column::hosts};

/// The cells of a row of results, as values. Errors name the line and the column.
class Cells {
 public:
  Cells(const SheetRow& row, const NumberStyle& style) : row_{row}, style_{style} {}

  bool has(Column column) const { return row_.cells[static_cast<std::size_t>(column)].has_value(); }
  /// Whether gpubench wrote the row.
  bool is_exported() const;

  /// Without the apostrophe that keeps a spreadsheet from running it.
  std::string text(Column column) const;
  /// The same, but never empty.
  std::string filled(Column column) const;
  std::optional<double> number(Column column) const;
  int count(Column column) const;
  bool flag(Column column) const;
  Scale scale() const;

  template <NamedEnum Enum>
  Enum choice(Column column) const {
    const std::string word = lower_case(filled(column));
    const std::optional<Enum> named = from_name<Enum>(word);
    if (!named) {
      refuse(column, excerpt(word) + " is unknown. " + suggestion(word, all_names<Enum>()));
    }
    return *named;
  }

  auto parsed(Column column, const auto& parse) const {
    try {
      return parse(text(column));
    } catch (const UsageError& error) {
      refuse(column, error.what());
    }
  }

  [[noreturn]] void refuse(Column column, std::string_view cause) const;

 private:
  const SheetRow& row_;
  const NumberStyle& style_;
};

}  // namespace gpubench::imports
