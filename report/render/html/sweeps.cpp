// Charts of benchmarks that are not in the catalogue, and so declare none.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/render/html/charts.hpp"

namespace gpubench::html {
namespace {

constexpr std::size_t most_sweeps = 100;

/// Google Benchmark has a case's arguments in its name: "BM_copy/1024/threads:4/real_time". Here
/// they become parameters, and the name is what the cases of one chart share.
Result with_arguments(Result result) {
  std::vector<std::string> words;
  int unnamed = 0;
  for (const std::string& part : split(result.benchmark, '/')) {
    const std::size_t start = part.find(':') + 1;
    const std::optional<double> number = parse_number(part.substr(start));
    if (!number || words.empty()) {
      words.push_back(part);
    } else {
      result.params.set(
          start == 0 ? fmt::format("argument {}", ++unnamed) : part.substr(0, start - 1), *number);
    }
  }
  result.benchmark = join(words, "/");
  const std::string counter = result.params.text("counter");
  if (!counter.empty()) result.benchmark += ", " + counter;
  return result;
}

/// Whether a linear axis would squash the low values together.
bool is_wide(const std::set<double>& values, double least_ratio) {
  return *values.begin() > 0 && *values.rbegin() >= least_ratio * *values.begin();
}

Spacing spacing_across(const std::set<double>& values) {
  if (!is_wide(values, 16)) return Spacing::linear;
  const auto is_power_of_two = [](double it) { return std::exp2(std::round(std::log2(it))) == it; };
  return std::ranges::all_of(values, is_power_of_two) ? Spacing::doublings : Spacing::decades;
}

const char* quantity_of(Unit unit) {
  if (unit == Unit::nanoseconds || unit == Unit::cycles) return "Time";
  return unit == Unit::ratio || unit == Unit::count ? "Value" : "Rate";
}

/// The parameter with the most values runs across, and the others that vary each get their curves.
DeclaredChart sweep_chart(const std::string& name, const std::vector<Run>& runs) {
  std::map<std::string, std::set<double>> numbers;
  std::map<std::string, std::set<std::string>> settings;
  std::set<double> values;
  DeclaredChart chart{{.title = name}, name};
  for (const Run& run : runs) {
    for (const Result& it : run.results) {
      values.insert(it.value.value_or(0));
      chart.y.title = quantity_of(it.unit);
      for (const auto& [key, value] : it.params) {
        settings[key].insert(value.text());
        if (const std::optional<double> number = value.number()) numbers[key].insert(*number);
      }
    }
  }
  const auto across =
      std::ranges::max_element(numbers, {}, [](const auto& it) { return it.second.size(); });
  if (across == numbers.end()) return chart;
  chart.swept = {across->first};
  chart.x = {across->first, spacing_across(across->second)};
  if (is_wide(values, 100)) chart.y.spacing = Spacing::decades;
  std::size_t curves = 1;
  for (const auto& [key, seen] : settings) {
    if (key == across->first || seen.size() < 2) continue;
    chart.curve_for.push_back(key);
    curves = std::min(curves * seen.size(), pen_count + 1);
  }
  if (curves > pen_count) chart.caption = fmt::format("At most {} settings are drawn.", pen_count);
  return chart;
}

}  // namespace

Charts own_sweeps(std::span<const LabelledDevice> devices) {
  std::map<std::string, std::vector<Run>> sweeps;  // A run for each device.
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (const Result& it : devices[i].run->results) {
      if (it.device != devices[i].device->id || !it.value || !is_own_benchmark(it.benchmark)) {
        continue;
      }
      Result point = with_arguments(it);
      std::vector<Run>& runs = sweeps[point.benchmark];
      runs.resize(devices.size());
      runs[i].results.push_back(std::move(point));
    }
  }
  Charts charts;
  for (const auto& [name, runs] : sweeps) {
    const DeclaredChart chart = sweep_chart(name, runs);
    if (chart.swept.empty()) continue;
    if (charts.size() >= most_sweeps) {
      charts.back().caption += " Further sweeps are not drawn.";
      break;
    }
    std::vector<LabelledDevice> shown{devices.begin(), devices.end()};
    for (std::size_t i = 0; i < shown.size(); ++i) shown[i].run = &runs[i];
    std::ranges::copy_if(curve_charts(chart, shown), std::back_inserter(charts),
                         [](const doc::Chart& it) { return !it.markup.empty(); });
  }
  return charts;
}

}  // namespace gpubench::html
