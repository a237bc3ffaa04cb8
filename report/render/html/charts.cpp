#include "report/render/html/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "suites/harness/catalogue.hpp"

namespace gpubench {
namespace {

html::Charts draw_declared(const html::DeclaredChart& chart,
                           std::span<const LabelledDevice> devices) {
  switch (chart.kind) {
    case ChartKind::bars: return html::bar_chart(chart, devices);
    case ChartKind::over_time: return html::chart_over_time(chart, devices);
    case ChartKind::unit_map: return html::unit_map_chart(chart, devices);
    case ChartKind::peer_matrix: return html::peer_matrices(chart, devices);
    case ChartKind::warp_timeline:
    case ChartKind::block_timeline: return html::timelines(chart, devices);
    default: return html::curve_charts(chart, devices);
  }
}

html::Charts charts_of(const Benchmark& benchmark, std::span<const LabelledDevice> devices,
                       const ChartFindings& findings_for) {
  html::Charts charts;
  for (const ChartSpec& spec : benchmark.charts) {
    html::DeclaredChart chart{spec, benchmark.name};
    for (const Axis& axis : benchmark.sweep.axes) chart.swept.push_back(axis.name);
    html::Charts drawn = draw_declared(chart, devices);
    std::erase_if(drawn, [](const doc::Chart& it) { return it.markup.empty(); });
    if (findings_for && !drawn.empty()) drawn.front().findings = findings_for(benchmark.name, spec);
    std::ranges::move(drawn, std::back_inserter(charts));
  }
  return charts;
}

/// Devices that have a curve come before those that have only a few quoted figures.
std::vector<LabelledDevice> devices_to_chart(std::span<const LabelledDevice> devices) {
  std::map<const Run*, std::set<std::string_view>> with_curves;
  std::vector<LabelledDevice> chosen;
  std::vector<LabelledDevice> others;
  for (const LabelledDevice& shown : devices) {
    if (chosen.size() == html::pen_count) break;
    const auto [ids, is_new] = with_curves.try_emplace(shown.run);
    if (is_new) {
      for (const Result& it : shown.run->results) {
        if (it.value && !it.headline) ids->second.insert(it.device);
      }
    }
    const bool has_curve = ids->second.contains(shown.device->id);
    (has_curve || devices.size() <= html::pen_count ? chosen : others).push_back(shown);
  }
  others.resize(std::min(others.size(), html::pen_count - chosen.size()));
  chosen.insert(chosen.end(), others.begin(), others.end());
  return chosen;
}

}  // namespace

void add_charts(doc::Document& document, std::span<const LabelledDevice> devices,
                const ChartFindings& findings_for) {
  const std::vector<LabelledDevice> drawn = devices_to_chart(devices);
  std::string omission;
  if (drawn.size() < devices.size()) {
    omission = fmt::format("Charts show {} of the {} devices, since more cannot be told apart.",
                           drawn.size(), devices.size());
  }
  std::string heading;
  const auto add = [&](const std::string& section, html::Charts charts) {
    for (doc::Chart& chart : charts) {
      if (heading != section) {
        heading = section;
        document.add(doc::Heading{heading});
        if (!omission.empty()) document.add(doc::Paragraph{omission, doc::Tone::muted});
      }
      if (devices.size() == 1 && drawn.front().device->emulated) {
        chart.title += " (emulated device)";
      }
      document.add(std::move(chart));
    }
  };
  for (const Benchmark& benchmark : catalogue()) {
    add(suite_heading(benchmark.name), charts_of(benchmark, drawn, findings_for));
  }
  add("Sweeps", html::own_sweeps(drawn));
}

}  // namespace gpubench
