#include "report/findings/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "report/findings/warning.hpp"

namespace gpubench::findings {
namespace {

/// Most points of a curve have one round and no interval, so the cases that have several speak for
/// them: this is the usual ratio of a case's highest round to its lowest.
double spread_of_rounds(const std::vector<Measurement>& figures) {
  std::vector<double> spreads;
  for (const Measurement& figure : figures) {
    std::vector<double> medians;
    for (const std::vector<double>& round : figure.result->rounds) {
      if (!round.empty()) medians.push_back(median(round));
    }
    if (medians.size() < 2 || !std::ranges::all_of(medians, is_usable)) continue;
    spreads.push_back(std::ranges::max(medians) / std::ranges::min(medians));
  }
  return spreads.empty() ? 1 : median(spreads);
}

}  // namespace

std::vector<DeviceAnalysis> analyses_of(const Run& run) {
  std::map<std::string_view, std::vector<Measurement>> of_device;
  std::set<std::pair<std::string_view, std::string_view>> own;
  for (const Result& it : run.results) {
    if (it.method != 0) own.emplace(it.device, it.benchmark);
  }
  for (const Result& it : run.results) {
    if (it.method == 0 && own.contains({it.device, it.benchmark})) continue;
    if (has_usable_figure(it)) of_device[it.device].push_back({it.value.value_or(0), &it});
  }
  return map_to_vector(run.devices, [&](const DeviceInfo& device) {
    return DeviceAnalysis{run, device, std::move(of_device[device.id])};
  });
}

DeviceAnalysis::DeviceAnalysis(const Run& run, const DeviceInfo& device,
                               std::vector<Measurement> measurements)
    : run_{&run}, device_{&device}, measurements_{std::move(measurements)} {
  // A CPU shares its cores with the system, and its figures move by up to a fifth.
  noise_ =
      std::max(device.is_cpu() || device.emulated ? 1.3 : 1.03, spread_of_rounds(measurements_));
}

std::vector<Measurement> DeviceAnalysis::measurements(BenchmarkName benchmark,
                                                      const Fields& part) const {
  std::vector<Measurement> found;
  for (const Measurement& figure : measurements_) {
    const Result& result = *figure.result;
    if (result.benchmark == benchmark && result.params.includes(part)) {
      found.push_back(figure);
    }
  }
  return found;
}

std::vector<Measurement> DeviceAnalysis::headlines(BenchmarkName benchmark,
                                                   const Fields& part) const {
  std::vector<Measurement> found = measurements(benchmark, part);
  std::erase_if(found, [](const Measurement& figure) { return !figure.result->headline; });
  return found;
}

std::optional<Measurement> DeviceAnalysis::headline(BenchmarkName benchmark,
                                                    const Fields& part) const {
  const std::vector<Measurement> found = headlines(benchmark, part);
  if (found.empty()) return std::nullopt;
  // Where a size is fixed and was set several times, the largest is the least disturbed by costs
  // that do not grow with it.
  return std::ranges::max(found, {},
                          [](const Measurement& figure) { return figure.param(param::bytes); });
}

bool DeviceAnalysis::has_suite(std::string_view suite) const {
  return std::ranges::any_of(measurements_, [&](const Measurement& it) {
    return suite_of(it.result->benchmark) == suite;
  });
}

std::vector<Fields> DeviceAnalysis::settings(BenchmarkName benchmark,
                                             const std::vector<std::string>& axes,
                                             const Fields& part) const {
  std::vector<Fields> found;
  for (const Measurement& figure : measurements(benchmark, part)) {
    append_unique(found, figure.result->params.without(axes));
  }
  return found;
}

Curve DeviceAnalysis::curve(BenchmarkName benchmark, ParamName axis, const Fields& part) const {
  const std::vector<Fields> candidates = settings(benchmark, {axis}, part);
  if (candidates.empty()) return {};
  Curve points;
  for (const Measurement& figure : measurements(benchmark, candidates.front())) {
    const double x = figure.param(axis);
    const auto place = std::ranges::lower_bound(points, x, {}, &Point::x);
    if (x >= 1 && (place == points.end() || place->x != x)) points.insert(place, {figure, x});
  }
  return points;
}

bool DeviceAnalysis::exceeds(const Measurement& high, const Measurement& low, double ratio) const {
  return high.value > low.value * std::max(ratio, noise()) &&
         high.result->low.value_or(high.value) > low.result->high.value_or(low.value);
}

Finding& DeviceAnalysis::add_finding(std::string id, Severity severity, std::string text,
                                     Fields data) {
  findings_.push_back({device_->id, std::move(id), severity, std::move(text), std::move(data)});
  return findings_.back();
}

Finding& DeviceAnalysis::add_warning(std::string id, const std::string& seen,
                                     const std::string& next_step, Fields data) {
  return findings_.emplace_back(
      warning(device_->id, std::move(id), seen, next_step, std::move(data)));
}

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string times(double ratio) { return format_figure(ratio, Unit::ratio); }

std::string rate_text(double gigabytes_per_second) {
  return format_figure(gigabytes_per_second, Unit::gigabytes);
}

std::string time_text(double nanoseconds) { return format_figure(nanoseconds, Unit::nanoseconds); }

std::string size_text(double bytes) { return format_bytes(whole(bytes)); }

std::int64_t whole(double number) { return std::llround(std::clamp(number, -0x1p53, 0x1p53)); }

}  // namespace gpubench::findings
