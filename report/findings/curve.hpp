#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "core/names.hpp"
#include "core/result.hpp"

namespace gpubench::findings {

/// Whether a number is positive and of a size whose products and ratios stay finite.
inline bool is_usable(double number) { return number >= 1e-9 && number <= 1e15; }

/// Zero when the field is missing or not usable.
double usable_number(const Fields& fields, std::string_view name);

/// A measured case with a usable value.
struct Measurement {
  double value = 0;
  const Result* result = nullptr;

  double param(ParamName name) const { return usable_number(result->params, name); }
  bool is_imported() const { return result->method == 0; }
  /// Other tools often do not state their size, which is a large one unless they were told
  /// otherwise.
  bool is_at_least(double bytes) const {
    return param(param::bytes) >= bytes || (is_imported() && param(param::bytes) == 0);
  }
  std::string text() const { return format_figure(value, result->unit); }
};

struct Point : Measurement {
  double x = 0;
};

/// In order of x, with no x twice.
using Curve = std::vector<Point>;

/// Of the values from `low` to `high` in x. Zero when there are none.
double median_between(const Curve& curve, double low, double high);

/// The nearest curve that never falls, after single outliers have been removed.
Curve rising(Curve curve);

/// Nanoseconds by an amount of work: bytes, or operations.
using Timings = std::map<double, double>;

/// Between measured amounts, time is a fixed cost plus the amount over a rate, and so a straight
/// line. Beyond them the last rate holds, and below them the line runs to `fixed_ns`.
/// `times` must not be empty.
double time_at(const Timings& times, double amount, double fixed_ns = 0);

/// Up to this size, the time of a copy or a collective is all latency.
constexpr double latency_bound_bytes = 64 * KiB;
/// As `time_at`, but never quicker than a measured size that is all latency.
double transfer_time(const Timings& times, double bytes);

/// Neither takes an empty curve.
const Point& highest(const Curve& curve);
const Point& lowest(const Curve& curve);

}  // namespace gpubench::findings
