#include "report/render/html/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gpubench::html {
namespace {

/// One more label than this fits side by side on a phone.
constexpr double most_steps = 5;

/// The least of 1, 2 and 5 times a power of ten that is not below `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power >= least) return multiple * power;
  }
  return 10 * power;
}

std::string prefixed_unit(double value, Unit unit) {
  const std::string figure = format_figure(value, unit);
  const std::size_t space = figure.find(' ');
  return space == std::string::npos ? "" : figure.substr(space + 1);
}

/// 1000 for figures in GFLOP/s that are written in TFLOP/s.
double prefix_factor(double value, Unit unit) {
  double factor = 1;
  while (prefixed_unit(factor, unit) != prefixed_unit(value, unit)) factor *= 1000;
  return factor;
}

}  // namespace

bool Axis::holds(double value) const {
  const double least = spacing == Spacing::bytes ? 1 : 1e-9;
  return std::abs(value) < 1e15 && (!is_logarithmic() || value >= least);
}

std::string Axis::text(double value) const {
  if (spacing == Spacing::bytes) return format_bytes(std::llround(value));
  if (unit) return format_figure(value, *unit);
  return value == std::round(value) ? fmt::format("{:.0f}", value) : format_number(value);
}

Scale::Scale(Axis axis, std::span<const double> values) : axis_{std::move(axis)} {
  bool first = true;
  for (const double value : values) {
    if (!axis_.holds(value)) continue;
    low_ = first ? value : std::min(low_, value);
    high_ = first ? value : std::max(high_, value);
    first = false;
  }
  const double typical = axis_.is_logarithmic() ? std::sqrt(low_ * high_) : high_;
  const double factor = axis_.unit ? prefix_factor(typical, *axis_.unit) : 1;
  const std::string unit = axis_.unit ? prefixed_unit(typical, *axis_.unit) : "";
  title_ = axis_.title + (axis_.title.empty() || unit.empty() ? "" : ", ") + unit;
  for (const double value : axis_.is_logarithmic() ? fit_logarithmic() : fit_linear()) {
    std::string label =
        fmt::format("{:.7g}{}", value / factor, axis_.unit == Unit::ratio ? "x" : "");
    if (axis_.spacing == Spacing::bytes) label = axis_.text(value);
    // Long numbers would run into each other, so 16777216 becomes "16 Mi".
    if (axis_.spacing == Spacing::doublings && !axis_.unit && high_ > 1e5 && value >= 1024) {
      label = format_bytes(std::llround(value));
      label.pop_back();
    }
    ticks_.push_back({value, label});
  }
}

Scale::Scale(Axis axis, std::vector<Tick> ticks)
    : axis_{std::move(axis)},
      low_{ticks.front().value},
      high_{ticks.back().value},
      title_{axis_.title},
      ticks_{std::move(ticks)} {}

std::vector<double> Scale::fit_linear() {
  if (axis_.spacing != Spacing::linear) low_ = std::min(low_, 0.0);
  // Values that are all but equal still need an axis of some length.
  if (high_ - low_ <= 1e-4 * std::abs(high_) + 1e-9) {
    const double margin = std::abs(high_) < 1e-6 ? 1 : 0.01 * std::abs(high_);
    if (axis_.spacing == Spacing::linear) low_ -= margin;
    high_ += margin;
  }
  const double step =
      round_step(std::max((high_ - low_) / most_steps, axis_.spacing == Spacing::counts ? 1. : 0.));
  const auto first = std::llround(std::floor(low_ / step));
  const auto last = std::llround(std::ceil(high_ / step));
  std::vector<double> values;
  for (auto i = first; i <= last; ++i) values.push_back(static_cast<double>(i) * step);
  low_ = values.front();
  if (axis_.spacing != Spacing::counts) high_ = values.back();
  if (values.back() > high_) values.pop_back();
  return values;
}

std::vector<double> Scale::fit_logarithmic() {
  const bool decades = axis_.spacing == Spacing::decades;
  const double base = decades ? 10 : 2;
  const auto exponent = [base](double value) { return std::log2(value) / std::log2(base); };
  const auto first = static_cast<int>(std::floor(exponent(low_) + 1e-9));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(exponent(high_) - 1e-9)));
  // A whole decade of margin would squash the curve, so an axis may also end at three of them.
  const double bottom = std::pow(base, first);
  const double top = std::pow(base, last);
  const bool one_step = last - first == 1;
  low_ = decades && !one_step && low_ >= 3 * bottom ? 3 * bottom : bottom;
  high_ = decades && !one_step && high_ <= 0.3 * top ? 0.3 * top : top;
  const double steps = axis_.spacing == Spacing::bytes ? most_steps - 1 : most_steps + 1;
  const auto stride = static_cast<int>(std::ceil((last - first) / steps));
  std::vector<double> values;
  for (int i = first; i <= last; ++i) {
    if (i % stride == 0) values.push_back(std::pow(base, i));
    if (decades && last - first <= 3) values.push_back(3 * std::pow(base, i));
  }
  std::erase_if(values, [&](double it) { return it < 0.99 * low_ || it > 1.01 * high_; });
  return values;
}

double Scale::place(double value) const {
  value = std::clamp(value, low_, high_);
  return axis_.is_logarithmic() ? std::log(value / low_) / std::log(high_ / low_)
                                : (value - low_) / (high_ - low_);
}

}  // namespace gpubench::html
