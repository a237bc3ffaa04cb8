#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/render/html/markup.hpp"
#include "report/render/html/plot.hpp"
#include "report/render/placement/placement.hpp"

namespace gpubench {
namespace {

using findings::DeviceCosts;
using html::Stroke;

struct Roof {
  std::string name;
  std::size_t pen = 0;
  Stroke stroke = Stroke::solid;
  double bandwidth = 0;
  double peak = 0;
};

std::vector<Roof> roofs_of(const findings::BestDevices& best) {
  std::vector<Roof> roofs;
  for (std::size_t pen = 0; pen < best.devices.size(); ++pen) {
    const DeviceCosts& it = best.devices[pen];
    if (it.memory_rate == 0 || it.peak == 0) continue;
    const std::string label = html::shortened(it.label, 40);
    roofs.push_back({fmt::format("{}: {}, {}", label, findings::rate_text(it.memory_rate),
                                 format_figure(it.peak, Unit::gigaflops)),
                     pen, Stroke::solid, it.memory_rate, it.peak});
    if (!it.needs_copies() || !it.reaches_host()) continue;
    roofs.push_back({label + " from the host: " + findings::rate_text(it.link_rate()), pen,
                     Stroke::dashed, it.link_rate(), it.peak});
  }
  // The two directions of a route lie too close together to draw both.
  if (best.routes.size() != 2 || roofs.empty()) return roofs;
  const double rate = 2 * findings::rate_in_turn(best.routes[0].rate, best.routes[1].rate);
  roofs.push_back({fmt::format("{} to {} and back: {}", html::shortened(best.routes[0].from, 40),
                               html::shortened(best.routes[0].to, 40), findings::rate_text(rate)),
                   html::neutral_pen, Stroke::dashed, rate,
                   std::ranges::max(roofs, {}, &Roof::peak).peak});
  return roofs;
}

html::Scale rate_scale(std::span<const double> rates) {
  return {html::Axis{"Rate", Spacing::decades, Unit::gigaflops}, rates};
}

}  // namespace

doc::Chart shared_roofline(const findings::BestDevices& best) {
  const std::vector<Roof> roofs = roofs_of(best);
  if (roofs.empty()) return {};
  constexpr std::array intensities{0.25, 4096.0};
  std::vector<double> rates;
  for (const Roof& it : roofs) rates.insert(rates.end(), {it.bandwidth * intensities[0], it.peak});
  html::Plot plot{{html::Axis{"Intensity, FLOP/byte", Spacing::doublings}, intensities},
                  rate_scale(rates)};
  for (const Roof& it : roofs) {
    const auto on_roof = [&](double x) {
      return html::Point{x, std::min(x * it.bandwidth, it.peak)};
    };
    const double ridge = std::clamp(it.peak / it.bandwidth, intensities[0], intensities[1]);
    std::vector<html::Point> line{on_roof(intensities[0]), on_roof(ridge)};
    if (it.stroke == Stroke::solid) line.push_back(on_roof(intensities[1]));
    plot.line(line, it.pen, it.stroke, it.name);
    plot.key_for_line(it.pen, it.stroke, it.name);
    if (it.stroke != Stroke::solid) continue;
    for (const findings::Point& point : best.devices[it.pen].intensities) {
      plot.marker({point.x, point.value}, it.pen, point.text());
    }
  }
  return {"One roofline for all the devices",
          "In fp32. Work on data that is already on a device stays under its solid roof, and work "
          "that crosses a link under the dashed one too. The points are measured kernels.",
          plot.markup()};
}

doc::Chart offload_chart(const findings::BestDevices& best) {
  std::vector<double> sides;
  std::vector<double> rates;
  std::vector<std::array<std::vector<html::Point>, 2>> curves;
  for (const DeviceCosts& it : best.devices) {
    auto& [measured, predicted] = curves.emplace_back();
    for (const auto& [operations, time] : it.round_trips) {
      const double side = sides.emplace_back(findings::gemm_side(operations));
      measured.push_back({side, rates.emplace_back(operations / time)});
      if (!it.predicts_gemm(true)) continue;
      predicted.push_back({side, rates.emplace_back(operations / it.gemm_ns(side, true))});
    }
  }
  if (sides.size() < 2) return {};
  html::Plot plot{{html::Axis{"Side of the matrices", Spacing::doublings}, sides},
                  rate_scale(rates)};
  for (std::size_t pen = 0; pen < curves.size(); ++pen) {
    const auto& [measured, predicted] = curves[pen];
    const std::string label = html::shortened(best.devices[pen].label, 40);
    if (measured.empty()) continue;
    plot.line(measured, pen, Stroke::solid, label);
    plot.line(predicted, pen, Stroke::dashed, label + ", predicted");
    plot.key_for_line(pen, Stroke::solid, label);
    for (const html::Point& it : measured) {
      plot.marker(it, pen, format_figure(it.y, Unit::gigaflops));
    }
  }
  plot.key_for_line(html::neutral_pen, Stroke::dashed, "predicted");
  return {
      "GEMM from the host and back",
      "Upload, multiply and download, in fp32. The prediction adds up the launch, copy and GEMM "
      "curves, which were measured apart. A CPU needs no copies.",
      plot.markup()};
}

}  // namespace gpubench
