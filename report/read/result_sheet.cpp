#include "report/read/result_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/case_names.hpp"
#include "core/timestamp.hpp"
#include "report/matching/cases.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/read/result_row.hpp"

namespace gpubench::imports {
namespace {

SheetColumns every_column() {
  const std::vector<std::string> names = all_names<Column>();
  return {{names.begin(), names.begin() + 4}, {names.begin() + 4, names.end()}};
}

/// A subheading or a footnote.
bool has_one_cell(const SheetRow& row) {
  return std::ranges::count_if(row.cells, [](const auto& it) { return !it.value_or("").empty(); }) <
         2;
}

/// Rows of one's own benchmarks that have different times are different runs. For gpubench's
/// benchmarks, such a column says when each figure was quoted.
std::string typed_time(const Cells& cells) {
  const Column column = cells.has(Column::date) ? Column::date : Column::time;
  if (!is_own_benchmark(lower_case(cells.text(Column::benchmark)))) return "";
  std::string time = utc_timestamp(cells.text(column));
  if (time.empty() && column == Column::date && !is_placeholder(cells.text(column))) {
    cells.refuse(column, excerpt(cells.text(column)) + " must be a date such as 2026-01-31");
  }
  return time;
}

/// Adds the rows, each case once.
class SheetReader {
 public:
  explicit SheetReader(Collector& collector) : collector_{collector} {}

  /// A first pass learns what one row may state for all: the decimal mark, and a number of cards.
  void preview(const SheetRow& row) {
    const Cells cells{row, style_};
    for (const Column column : {Column::value, Column::low, Column::high}) {
      style_.learn(cells.text(column));
    }
    if (cells.text(Column::device).empty() || !is_result(row)) return;
    has_own_benchmarks_ =
        has_own_benchmarks_ || is_own_benchmark(lower_case(cells.text(Column::benchmark)));
    const int stated = cards_in(cells).count;
    int& count = counts_[{cells.text(Column::host), cells.text(Column::device)}];
    if (stated > 0 && count > 0 && stated != count) {
      cells.refuse(Column::device, fmt::format("an earlier row has {} of these cards, and this one "
                                               "{}. Give each offer a host of its own.",
                                               count, stated));
    }
    count = std::max(count, stated);
  }

  void take(const SheetRow& row) {
    const Cells cells{row, style_};
    if (!is_result(row)) {
      const auto has_digit = [](const auto& cell) {
        return cell.value_or("").find_first_of("0123456789") != std::string::npos;
      };
      if (!row.is_total && std::ranges::any_of(row.cells, has_digit)) {
        collector_.warn(
            fmt::format("line {} has only one cell, so it is left out as a remark.", row.line));
      }
      return;
    }
    const Run& machine = select_machine(cells);
    Result result =
        result_in(cells, counts_[{cells.text(Column::host), cells.text(Column::device)}]);
    result.device = cells.filled(Column::device);
    const auto [first, is_new] =
        cases_.try_emplace(join(std::array{machine.host.name, machine.time, case_key(result),
                                           cells.is_exported() ? result.source : ""},
                                "\n"),
                           row.line, result.value);
    if (is_new) {
      add_to_cards(cells, result);
    } else if (first->second.second != result.value) {
      cells.refuse(Column::value, fmt::format("line {} has another figure for {}. Keep one, or "
                                              "tell them apart by host, device or params.",
                                              first->second.first, printable(describe(result))));
    }
  }

 private:
  bool is_result(const SheetRow& row) const {
    const Cells cells{row, style_};
    // A benchmark of one's own may be called "total", but then the row names its device.
    const bool is_named_total = lower_case(cells.text(Column::benchmark)) == "total" &&
                                !cells.text(Column::device).empty() && has_own_benchmarks_;
    if (row.is_total && !contains(cells.text(Column::benchmark), ".") && !is_named_total) {
      return false;
    }
    return !has_one_cell(row) || cells.has(Column::complete);
  }

  const Run& select_machine(const Cells& cells) {
    const std::string host = cells.text(Column::host);
    if (!cases_.empty() && cells.has(Column::host) && !cells.is_exported() &&
        host.empty() != last_host_.empty()) {
      cells.refuse(Column::host, "some rows name their machine, and others do not. Fill in all.");
    }
    last_host_ = host;
    if (!cells.is_exported()) return collector_.machine(host, typed_time(cells));

    // Each is the last column of its version, so a row that is cut off lacks it.
    const bool is_complete = !cells.has(Column::complete) || cells.flag(Column::complete);
    if (cells.has(Column::csv_version)) {
      cells.filled(Column::csv_version);
    } else if (!cells.has(Column::xids) && cells.count(Column::method) > 0) {
      collector_.warn(
          "this CSV is of version 1, which kept no Xids, ECC errors or GEMM errors, so "
          "those cannot be judged. The run's JSON has them.");
    }
    // A spreadsheet may have saved the time in another form.
    const std::string time = utc_timestamp(cells.text(Column::time));
    Run& machine = collector_.machine(host, time.empty() ? cells.text(Column::time) : time);
    machine.complete = machine.complete && is_complete;
    read_saved_verdict(cells, machine.recorded);
    machine.unmapped = std::max(machine.unmapped, cells.count(Column::unmapped));
    return machine;
  }

  /// The figure is each card's, but a collective has one for all.
  void add_to_cards(const Cells& cells, Result result) {
    const std::string typed = result.device;
    const int count = std::max(counts_[{cells.text(Column::host), typed}], 1);
    DeviceInfo device = device_in(cells);
    const std::string name = cards_in(cells).name;
    for (int card = 0; card < count; ++card) {
      device.id = count == 1 ? typed : fmt::format("{} #{}", name, card + 1);
      result.device = collector_.device(fmt::format("{}\n{}", typed, card), device);
      if (card == 0 || !is_collective(result)) collector_.add(result);
    }
  }

  Collector& collector_;
  NumberStyle style_;
  std::string last_host_;
  bool has_own_benchmarks_ = false;
  std::map<std::pair<std::string, std::string>, int> counts_;  ///< By host and device.
  /// Their lines and figures.
  std::map<std::string, std::pair<int, std::optional<double>>> cases_;
};

}  // namespace
}  // namespace gpubench::imports

namespace gpubench {

std::vector<std::string> result_sheet_columns() { return imports::every_column().required; }

void read_result_sheet(std::string_view text, imports::Collector& collector) {
  imports::SheetReader reader{collector};
  read_sheet(text, imports::every_column(), [&](const SheetRow& row) { reader.preview(row); });
  read_sheet(
      text, imports::every_column(), [&](const SheetRow& row) { reader.take(row); },
      [&](const std::string& warning) { collector.warn(warning); });
}

}  // namespace gpubench
