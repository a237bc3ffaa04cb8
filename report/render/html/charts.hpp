#pragma once

#include <span>

#include "report/render/html/curves.hpp"

/// One function for each kind of chart. None takes more devices than there are pens, and a chart
/// with nothing to show has no markup.
namespace gpubench::html {

/// For one device, a chart with a curve for each setting. For several, a chart for each setting
/// with a curve for each device, whose pen is its place among them.
Charts curve_charts(const DeclaredChart& chart, std::span<const LabelledDevice> devices);
Charts chart_over_time(const DeclaredChart& chart, std::span<const LabelledDevice> devices);
Charts bar_chart(const DeclaredChart& chart, std::span<const LabelledDevice> devices);
Charts unit_map_chart(const DeclaredChart& chart, std::span<const LabelledDevice> devices);
Charts peer_matrices(const DeclaredChart& chart, std::span<const LabelledDevice> devices);
Charts timelines(const DeclaredChart& chart, std::span<const LabelledDevice> devices);

/// Curves for a user's own benchmarks, where their cases differ in a number.
Charts own_sweeps(std::span<const LabelledDevice> devices);

}  // namespace gpubench::html
