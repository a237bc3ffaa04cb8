// Shapes at which a GEMM falls off, and the total of a user's own shapes.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "report/findings/rules.hpp"

namespace gpubench::findings {
namespace {

constexpr std::array sides{param::m, param::n, param::k};

std::string shape_text(const Measurement& figure) {
  return fmt::format("{}x{}x{}", figure.param(param::m), figure.param(param::n),
                     figure.param(param::k));
}

bool are_neighbours(const Measurement& one, const Measurement& other) {
  return std::ranges::all_of(sides, [&](ParamName side) {
    return std::abs(one.param(side) - other.param(side)) < 0.05 * other.param(side);
  });
}

/// Tiles are powers of two, and few have a side below this.
bool fills_tiles(const Measurement& figure) {
  return std::ranges::all_of(sides,
                             [&](ParamName side) { return whole(figure.param(side)) % 64 == 0; });
}

struct Drop {
  Measurement shape;
  Measurement reference;
  double share() const { return shape.value / reference.value; }
};

void report_drops(DeviceAnalysis& analysis, const char* id, Severity severity,
                  const Fields& setting, const std::vector<Drop>& drops, std::string_view ending) {
  const Drop worst = std::ranges::min(drops, {}, &Drop::share);
  Finding& finding = analysis.add_finding(
      id, severity,
      fmt::format(
          "GEMM ({}) falls to {} at {}, {} of its {} at {}{}. {}.", describe(setting),
          worst.shape.text(), shape_text(worst.shape), percent(worst.share()),
          worst.reference.text(), shape_text(worst.reference),
          drops.size() > 1 ? fmt::format(", the worst of {} such shapes", drops.size()) : "",
          ending),
      setting);
  for (const Drop& drop : drops) {
    finding.tables["shapes"].push_back({{"shape", shape_text(drop.shape)},
                                        {"against", shape_text(drop.reference)},
                                        {"share", drop.share()}});
  }
}

void find_cliffs(DeviceAnalysis& analysis, const Fields& setting) {
  std::vector<Measurement> shapes = analysis.measurements(bench::gemm_shapes, setting);
  std::erase_if(shapes, [](const Measurement& shape) { return !are_neighbours(shape, shape); });
  if (shapes.empty()) return;
  const Measurement best = std::ranges::max(shapes, {}, &Measurement::value);
  // The fastest of several noisy shapes is lucky, so the noise counts twice. And a CPU's core can
  // lose half its rate to another thread for the whole of a shape's one round.
  const double least_drop =
      std::max(std::pow(analysis.noise(), 2), analysis.device().is_cpu() ? 2.25 : 1);
  std::vector<Drop> cliffs;
  std::vector<Drop> slow;
  for (const Measurement& shape : shapes) {
    Measurement neighbour = shape;
    for (const Measurement& other : shapes) {
      if (are_neighbours(shape, other) && other.value > neighbour.value) neighbour = other;
    }
    if (analysis.exceeds(neighbour, shape, std::max(1.25, least_drop))) {
      cliffs.push_back({shape, neighbour});
    } else if (analysis.exceeds(best, shape, std::max(2.0, least_drop))) {
      slow.push_back({shape, best});
    }
  }
  if (!cliffs.empty()) {
    const Drop worst = std::ranges::min(cliffs, {}, &Drop::share);
    report_drops(analysis, "gemm_cliffs", Severity::insight, setting, cliffs,
                 fills_tiles(worst.reference) && !fills_tiles(worst.shape)
                     ? "It is just off a tile multiple: keep each side a multiple of 64"
                     : "Use the faster shape where there is a choice");
  }
  if (!slow.empty()) {
    report_drops(analysis, "gemm_slow_shapes", Severity::detail, setting, slow,
                 "Join small or thin GEMMs into larger ones where that is possible");
  }
}

/// Of the shapes that --shapes listed, each as often as the sheet has it.
void total_shapes(DeviceAnalysis& analysis, const Fields& setting) {
  std::vector<Fields> rows;
  double operations = 0;
  double total_ns = 0;
  double products = 0;
  double missing = 0;
  Unit unit = Unit::gigaflops;
  for (const Result& it : analysis.run().results) {
    const bool is_own = it.device == analysis.device().id && it.benchmark == bench::gemm_shapes;
    const double listed = is_own ? usable_number(it.details, "listed") : 0;
    if (listed == 0 || !it.params.includes(setting)) continue;
    const Measurement shape{it.value.value_or(0), &it};
    const double own =
        2 * listed * shape.param(param::m) * shape.param(param::n) * shape.param(param::k);
    if (!has_usable_figure(it) || own == 0) {
      missing += listed;
      continue;
    }
    operations += own;
    total_ns += own / shape.value;
    products += listed;
    unit = it.unit;
    rows.push_back({{"name", it.details.text("name")},
                    {"shape", shape_text(shape)},
                    {"listed", whole(listed)},
                    {"ns", own / shape.value}});
  }
  if (rows.empty()) return;
  const Fields longest =
      std::ranges::max(rows, {}, [](const Fields& row) { return row.number("ns"); });
  std::string text =
      fmt::format("Total of {} from the sheet ({}): {}, at {} overall.",
                  counted(static_cast<std::size_t>(whole(products)), "GEMM"), describe(setting),
                  time_text(total_ns), format_figure(operations / total_ns, unit));
  if (rows.size() > 1) {
    const std::string name = longest.text("name");
    text +=
        fmt::format(" Most goes on {}{}: {}.", name.empty() ? "" : name + " at ",
                    longest.text("shape"), percent(longest.number("ns").value_or(0) / total_ns));
  }
  if (missing > 0) text += fmt::format(" It leaves out {} with no figure.", missing);
  analysis
      .add_finding(
          "gemm_shapes_total", Severity::insight, text,
          setting.with(
              {{"total_ns", total_ns}, {"operations", operations}, {"left_out", whole(missing)}}))
      .tables["shapes"] = rows;
}

/// People quote either, and they differ by up to a fifth.
void set_burst_against_power_limit(DeviceAnalysis& analysis) {
  if (!analysis.device().is_real_accelerator()) return;
  std::vector<std::string> clauses;
  std::vector<Fields> rows;
  for (const Measurement& burst : analysis.headlines(bench::gemm_burst)) {
    const Fields setting = burst.result->setting();
    for (const Measurement& square : analysis.headlines(bench::gemm_square, setting)) {
      if (square.result->setting() != setting) continue;
      clauses.push_back(fmt::format("{} and {} in {}", burst.text(), square.text(),
                                    describe(setting.without({param::impl}))));
      rows.push_back(setting.with(
          {{"shape", shape_text(burst)}, {"burst", burst.value}, {"sustained", square.value}}));
    }
  }
  if (rows.empty()) return;
  analysis
      .add_finding("gemm_burst", Severity::insight,
                   "GEMM in a burst at its best known shape, and at the power limit as the key "
                   "figures are: " +
                       join(clauses, "; ") + ".")
      .tables["cases"] = rows;
}

}  // namespace

void explain_gemm(DeviceAnalysis& analysis) {
  set_burst_against_power_limit(analysis);
  for (const Fields& setting :
       analysis.settings(bench::gemm_shapes, {param::m, param::n, param::k})) {
    total_shapes(analysis, setting);
    find_cliffs(analysis, setting);
  }
}

}  // namespace gpubench::findings
