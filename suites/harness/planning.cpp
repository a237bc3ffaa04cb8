#include "suites/harness/planning.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "suites/fpga/forms.hpp"
#include "suites/harness/methods.hpp"

namespace gpubench {
namespace {

Scope within(const Scope& scope, Fields setting) {
  return {scope.host, scope.device, scope.peers, std::move(setting), scope.detail};
}

std::optional<Values> given_values(const Axis& axis, const Coverage& coverage) {
  const auto given = coverage.settings.find(axis.name);
  if (given == coverage.settings.end()) return std::nullopt;
  Values values = given->second;
  std::erase_if(values, [&](const Value& value) { return !allows(axis, value); });
  return values;
}

Values default_values(const Axis& axis, const Scope& scope) {
  Values values =
      axis.defaults ? axis.defaults(scope) : Values{axis.choices.begin(), axis.choices.end()};
  if (scope.detail == Detail::fine) return values;
  for (const Value& value : axis.fine_only) std::erase(values, value);
  return values;
}

/// Every combination of the fixed axes. An axis's defaults may depend on the axes before it.
std::vector<Fields> settings_of(const Benchmark& benchmark, const Scope& scope,
                                const Coverage& coverage) {
  std::vector<Fields> settings{{}};
  for (const Axis& axis : benchmark.axes) {
    const std::optional<Values> given = given_values(axis, coverage);
    std::vector<Fields> longer;
    for (const Fields& setting : settings) {
      const Values values = given ? *given : default_values(axis, within(scope, setting));
      if (values.empty() && !given) longer.push_back(setting);
      for (const Value& value : values) {
        longer.push_back(value == axis.implied ? setting : setting.with({{axis.name, value}}));
      }
    }
    settings = std::move(longer);
  }
  return settings;
}

/// Every combination of the swept values that were set. An axis that was not set follows the first
/// that was, so that `n` alone gives square products.
std::optional<std::vector<Fields>> given_points(const Benchmark& benchmark,
                                                const Coverage& coverage) {
  if (coverage.ladders.contains(benchmark.name)) return coverage.ladders.at(benchmark.name);
  std::vector<Fields> points{{}};
  bool any_given = false;
  for (const Axis& axis : benchmark.sweep.axes) {
    const std::optional<Values> given = given_values(axis, coverage);
    if (!given) continue;
    any_given = true;
    std::vector<Fields> longer;
    for (const Fields& point : points) {
      for (const Value& value : *given) longer.push_back(point.with({{axis.name, value}}));
    }
    points = std::move(longer);
  }
  if (!any_given) return std::nullopt;
  for (Fields& point : points) {
    Fields followers;
    for (const Axis& axis : benchmark.sweep.axes) followers.set(axis.name, point.begin()->second);
    point = followers.with(point);
  }
  return points;
}

double distance(const Fields& from, const Fields& to) {
  double sum = 0;
  for (const auto& [name, value] : from) {
    sum += std::abs(std::log(value.number().value_or(1) / to.number(name).value_or(1)));
  }
  return sum;
}

std::vector<Fields> ladder_points(const Sweep& sweep, const Scope& scope, const Fields& headline,
                                  const Coverage& coverage) {
  const auto past_its_end = [&](const Fields::Entry& entry) {
    const auto end = coverage.sweep_ends.find(entry.first);
    return end != coverage.sweep_ends.end() && entry.second.number() > end->second;
  };
  const std::size_t step = sweep.steps.at(static_cast<std::size_t>(coverage.detail));
  std::vector<Fields> points;
  std::size_t rung = 0;
  for (const Fields& point : sweep.ladder(scope)) {
    const bool wanted = rung++ % step == 0 && std::ranges::none_of(point, past_its_end);
    if (wanted || point == headline) points.push_back(point);
  }
  if (std::ranges::count(points, headline) == 0) {
    const auto is_larger = [&](const Fields& point) {
      return point.begin()->second.number() > headline.begin()->second.number();
    };
    points.insert(std::ranges::find_if(points, is_larger), headline);
  }
  return points;
}

struct Curve {
  std::vector<Fields> points{{}};
  Fields headline;
};

Curve curve_of(const Benchmark& benchmark, const Scope& scope, const Coverage& coverage) {
  if (benchmark.sweep.axes.empty()) return {};
  const Fields headline = benchmark.sweep.headline(scope);
  const std::optional<std::vector<Fields>> given = given_points(benchmark, coverage);
  if (!given) return {ladder_points(benchmark.sweep, scope, headline, coverage), headline};
  if (given->empty()) return {.points = {}};
  return {*given, std::ranges::min(*given, {},
                                   [&](const Fields& point) { return distance(point, headline); })};
}

Result case_of(const Benchmark& benchmark, const Scope& scope, const Fields& point, bool headline) {
  return {.device = scope.device.id,
          .benchmark = benchmark.name,
          .params = scope.setting.with(point),
          .method = method_of(benchmark, scope.device, scope.setting.with(point)),
          .headline = headline,
          .unit = benchmark.unit_of(scope.setting),
          .better = benchmark.better};
}

}  // namespace

bool allows(const Axis& axis, const Value& value) {
  if (axis.kind == AxisKind::choice) return std::ranges::count(axis.choices, value.text()) > 0;
  if (axis.kind == AxisKind::device || axis.kind == AxisKind::text) return true;
  const auto* whole = std::get_if<std::int64_t>(&value.held());
  return whole != nullptr && *whole >= axis.least && *whole <= axis.most;
}

std::vector<Result> plan_cases(const Benchmark& entry, Scope scope, const Coverage& coverage) {
  scope.detail = coverage.detail;
  const Benchmark benchmark = form_for(scope.device, entry);
  std::vector<Result> cases;
  for (const Fields& setting : settings_of(benchmark, scope, coverage)) {
    const Scope narrowed = within(scope, setting);
    if (benchmark.is_left_out && benchmark.is_left_out(narrowed)) continue;
    const std::string refusal = benchmark.refusal ? benchmark.refusal(narrowed) : "";
    const Curve curve = curve_of(benchmark, narrowed, coverage);
    for (const Fields& point : curve.points) {
      Result planned = case_of(benchmark, narrowed, point, point == curve.headline);
      for (const Axis& axis : benchmark.sweep.axes) planned.sweep.push_back(axis.name);
      if (!refusal.empty()) planned.reject(Status::skipped, refusal);
      if (refusal.empty() || planned.headline) cases.push_back(std::move(planned));
    }
  }
  return cases;
}

}  // namespace gpubench
