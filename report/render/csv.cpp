#include "report/render/csv.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/result_cells.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench {

namespace {

/// Columns are only ever added, at the end. Version 1 ended with `complete`, and version 2 with
/// `csv_version`. The parameters' columns come before the last, so that a cut-off row shows.
constexpr int csv_version = 3;

std::string count_cell(std::optional<std::int64_t> count) {
  return count ? std::to_string(*count) : "";
}

/// Of those that the device shows, or the whole machine, or only devices that have no row.
std::string ids_cell(const std::vector<Problem>& problems, const std::string& device,
                     const std::set<std::string>& with_rows) {
  std::set<std::string> ids;
  for (const Problem& it : problems) {
    const auto has_rows = [&](const std::string& id) { return with_rows.contains(id); };
    if (std::ranges::count(it.devices, device) > 0 || std::ranges::none_of(it.devices, has_rows)) {
      ids.insert(it.id);
    }
  }
  return text_cell(fmt::format("{}", fmt::join(ids, " ")));
}

std::string csv_row(const Run& run, const Result& result) {
  const DeviceInfo& device = run.device(result.device);
  std::vector<std::string> cells{text_cell(run.host.name),
                                 text_cell(device.id),
                                 text_cell(device.name),
                                 name_of(device.kind),
                                 flag_cell(device.emulated),
                                 text_cell(device.driver),
                                 text_cell(result.benchmark),
                                 text_cell(to_string(result.params)),
                                 std::to_string(result.method),
                                 flag_cell(result.headline),
                                 name_of(result.status),
                                 number_cell(result.value),
                                 number_cell(result.low),
                                 number_cell(result.high),
                                 name_of(result.unit),
                                 name_of(result.better),
                                 result.limit ? number_cell(result.limit->value) : "",
                                 text_cell(result.reason),
                                 text_cell(join(result.sweep, " ")),
                                 text_cell(result.source),
                                 text_cell(result.caveat),
                                 result.limit ? text_cell(result.limit->basis) : "",
                                 text_cell(device.backend),
                                 text_cell(device.runtime),
                                 text_cell(device.uuid),
                                 text_cell(device.pci),
                                 std::to_string(run.unmapped),
                                 flag_cell(run.complete),
                                 text_cell(run.time),
                                 fmt::format("{}", fmt::join(device.conditions.xids, " ")),
                                 count_cell(device.conditions.ecc_corrected),
                                 count_cell(device.conditions.ecc_uncorrected)};
  for (const imports::Column column : imports::detail_columns) {
    cells.push_back(text_cell(result.details.text(name_of(column))));
  }
  cells.push_back(std::to_string(csv_version));
  return join(cells, ",");
}

/// The heading of each parameter's column, by its name. These columns are for plotting: readers
/// take `params`, which is also the only place for those beyond the limit.
std::map<std::string, std::string> parameter_columns(std::span<const Run> runs) {
  constexpr std::size_t most_columns = 100;
  std::map<std::string, std::string> columns;
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      for (const auto& [name, value] : result.params) {
        if (columns.size() < most_columns) columns.try_emplace(name);
      }
    }
  }
  const std::vector<std::string> fixed = all_names<imports::Column>();
  std::set<std::string> taken{fixed.begin(), fixed.end()};
  taken.insert({"", "samples"});  // The latter marks nvbench's CSV.
  for (auto& [name, heading] : columns) {
    heading = name;
    while (!taken.insert(imports::slug(heading)).second) heading.insert(0, "param_");
  }
  return columns;
}

}  // namespace

std::string text_cell(std::string_view raw) {
  std::string text{trim(printable(raw))};
  // A spreadsheet would run such a cell as a formula. One that has the apostrophe already gets
  // another, so that a reader can take exactly one away.
  const std::size_t first = text.find_first_not_of('\'');
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, "'");
  // Without quotes, '#' would make the row a comment.
  if (text.find_first_of("\",;#") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

std::string number_cell(std::optional<double> number) {
  return number ? fmt::format("{}", *number) : "";
}

std::string field_cell(const Fields& fields, const std::string& name) {
  // A negative number is no formula, and must stay a number.
  return fields.number(name) ? fields.text(name) : text_cell(fields.text(name));
}

std::string flag_cell(bool flag) { return flag ? "true" : "false"; }

std::string render_csv(const Run& run) { return render_csv(std::span{&run, 1}); }

std::string render_csv(std::span<const Run> runs) {
  std::string csv =
      "host,device,device_name,kind,emulated,driver,benchmark,params,method,headline,status,value,"
      "low,high,unit,better,limit,reason,sweep,source,caveat,limit_basis,backend,runtime,uuid,pci,"
      "unmapped,complete,time,xids,ecc_corrected,ecc_uncorrected,";
  for (const imports::Column column : imports::detail_columns) csv += name_of(column) + ",";
  csv += "csv_version,problems,gaps";
  const std::map<std::string, std::string> parameters = parameter_columns(runs);
  for (const auto& [name, heading] : parameters) csv += "," + text_cell(heading);
  csv += ",verdict\n";
  for (const Run& run : runs) {
    const health::Assessment verdict = health::assess(run);
    std::set<std::string> with_rows;
    for (const Result& result : run.results) with_rows.insert(result.device);
    for (const Result& result : run.results) {
      csv += fmt::format("{},{},{}", csv_row(run, result),
                         ids_cell(verdict.problems, result.device, with_rows),
                         ids_cell(verdict.gaps, result.device, with_rows));
      for (const auto& [name, heading] : parameters) csv += "," + field_cell(result.params, name);
      csv += "," + name_of(verdict.outcome()) + "\n";
    }
  }
  return csv;
}

}  // namespace gpubench
