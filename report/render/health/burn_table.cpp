#include "report/render/health/burn_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "report/findings/trace.hpp"

namespace gpubench::health {
namespace {

std::vector<doc::Cell> burn_row(const Result& burn) {
  const auto detail = [&](const char* name, const auto& format) -> std::string {
    const std::optional<double> number = burn.details.number(name);
    return number ? format(*number) : "";
  };
  const auto count = [](double number) { return fmt::format("{:.0f}", number); };
  const auto rates = findings::column_of(burn, "rate");
  const auto seconds = findings::column_of(burn, "seconds");
  const std::optional<double> heat = burn.conditions.temperature_c;
  const std::string memory =
      detail("memory_bytes", [](double bytes) { return format_bytes(std::llround(bytes)); }) +
      detail("memory_share", [](double share) { return fmt::format(" ({:.0f}%)", 100 * share); });
  return {{burn.device},
          seconds.empty() ? doc::Cell{.text = name_of(burn.status), .tone = doc::Tone::bad}
                          : doc::Cell{format_duration(seconds.back())},
          {burn.value ? format_figure(*burn.value, burn.unit) : ""},
          {rates.empty() ? "" : format_figure(std::ranges::min(rates), burn.unit)},
          {heat ? fmt::format("{:.0f} C", *heat) : ""},
          {detail("picojoules_per_operation", [](double it) { return format_number(it); })},
          {detail("gemms", count)},
          {detail("copies", count)},
          {memory}};
}

}  // namespace

void add_burn_table(doc::Document& document, const Run& run) {
  doc::Table table{.alignment = "lrrrrrrrr",
                   .head = {{"Burn-in"},
                            {"Ran for"},
                            {"Median GEMM"},
                            {"Lowest"},
                            {"Hottest"},
                            {"pJ/op"},
                            {"GEMMs"},
                            {"Copies"},
                            {"Memory tested"}}};
  for (const Result& result : run.results) {
    if (result.benchmark == bench::stress_burn && result.status != Status::skipped) {
      table.rows.push_back(burn_row(result));
    }
  }
  if (!table.rows.empty()) document.add(std::move(table));
}

}  // namespace gpubench::health
