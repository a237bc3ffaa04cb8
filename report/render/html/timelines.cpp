#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "report/findings/trace.hpp"
#include "report/render/html/charts.hpp"
#include "report/render/html/markup.hpp"

namespace gpubench::html {
namespace {

using findings::column_of;

constexpr std::size_t most_timeline_rows = 128;
constexpr std::size_t most_stamps = 65;
constexpr std::size_t most_timed_devices = 4;

/// Without a clock, stamps are tickets: they give an order and no time.
Axis stamp_axis(const Result& result) {
  const std::string stamps = result.details.text("stamps");
  if (stamps == "ns") return {"Time", Spacing::from_zero, Unit::nanoseconds};
  if (stamps == "cycles") return {"Time", Spacing::counts, Unit::cycles};
  return {"Order of events", Spacing::counts};
}

/// Four warps of four pieces under each policy, drawn like the trace so that the eye can match it.
std::string policy_sketches(const std::string& found) {
  constexpr int count = 4;
  constexpr double slot = 46.0 / (count * count);
  std::string shapes = R"(<text y="10">Sketches to compare with, not measured:</text>)";
  for (const std::string policy : {"greedy", "round-robin"}) {
    const bool is_greedy = policy == "greedy";
    const double left = is_greedy ? 0 : 54;
    const std::size_t pen = policy == found ? 0 : neutral_pen;
    shapes += fmt::format(R"(<text class="label" x="{0}%" y="32" font-weight="{1}">{2}</text>)"
                          R"(<text x="{0}%" y="96">{3}</text>)",
                          left, policy == found ? "bold" : "normal", policy,
                          is_greedy ? "one keeps its turn" : "all take turns");
    for (int warp = 0; warp < count; ++warp) {
      const int y = 73 - 11 * warp;
      const int first = is_greedy ? count * warp : warp;
      const int step = is_greedy ? 1 : count;
      shapes += fmt::format(R"(<rect class="p{}" x="{:.1f}%" y="{}" width="{:.1f}%" height="9"/>)",
                            pen, left + slot * first, y, slot * (1 + step * (count - 1)));
      for (int piece = 0; piece < count; ++piece) {
        shapes += fmt::format(
            R"(<line class="sample p{0}" x1="{1:.1f}%" x2="{1:.1f}%" y1="{2}" y2="{3}"/>)", pen,
            left + slot * (first + step * piece + 1), y, y + 9);
      }
    }
  }
  return drawing("plot timeline sketch", 100, "The two usual policies", shapes);
}

/// Empty where the trace was not classified.
std::string policy_found(const LabelledDevice& shown) {
  const Finding* finding = finding_of(shown, "warp_order");
  return finding == nullptr ? "" : finding->data.text("policy");
}

std::string policy_words(const std::string& policy) {
  if (policy == "oldest-first") return ": the oldest blocks first";
  if (policy == "greedy") return ": greedy, one warp keeps its turn";
  if (policy == "round-robin") return ": round-robin, warps take turns";
  return policy.empty() ? "" : ": no clear policy";
}

doc::Chart warp_timeline(const ChartSpec& chart, const Result& result, const std::string& policy) {
  const std::span<const double> blocks = column_of(result, "block");
  std::span<const double> stamps = column_of(result, "stamps");
  if (blocks.empty() || stamps.size() % blocks.size() != 0) return {};
  const std::size_t each = stamps.size() / blocks.size();
  if (each < 2 || each > most_stamps) return {};
  const std::size_t warps = std::min(blocks.size(), most_timeline_rows);
  stamps = stamps.first(warps * each);

  const Axis time = stamp_axis(result);
  Plot plot{Scale{time, stamps},
            Scale{{"Warp", Spacing::counts}, std::array{static_cast<double>(warps)}}};
  std::vector<double> seen;
  for (std::size_t warp = 0; warp < warps; ++warp) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(seen, blocks[warp]) - seen.begin());
    if (place == seen.size()) {
      seen.push_back(blocks[warp]);
      if (place < pen_count) plot.key_for_box(place, fmt::format("block {:.0f}", blocks[warp]));
    }
    const std::span<const double> own = stamps.subspan(warp * each, each);
    const auto row = static_cast<double>(warp);
    // A warp takes its first stamp before it gets a turn, so the bar starts one piece before its
    // first notch.
    const double piece = each > 2 ? own[2] - own[1] : own[1] - own[0];
    const double start = std::max(own.front(), std::min(own[1] - piece, own[1]));
    plot.line(std::array{Point{own.front(), row + 0.4}, Point{start, row + 0.4}}, neutral_pen,
              Stroke::dashed, "");
    plot.box({start, row}, {own.back(), row + 0.8}, place % pen_count,
             fmt::format("Warp {} in block {:.0f}: {} to {}", warp, blocks[warp],
                         time.text(own.front()), time.text(own.back())));
    plot.notches(own.subspan(1), row, row + 0.8, place % pen_count);
  }
  plot.key_for_line(neutral_pen, Stroke::dashed, "waiting for its first turn");
  std::string caption = chart.caption;
  if (warps < blocks.size()) {
    caption += fmt::format(" These are the first {} of {}.", warps, blocks.size());
  }
  return {chart.title + policy_words(policy), caption,
          plot.markup("plot timeline") + policy_sketches(policy)};
}

doc::Chart block_timeline(const ChartSpec& chart, const Result& result) {
  const std::span<const double> starts = column_of(result, "start");
  const std::span<const double> ends = column_of(result, "end");
  const std::span<const double> units = column_of(result, "unit");
  if (starts.size() < 2 || starts.size() != ends.size()) return {};
  const std::size_t step = 1 + (starts.size() - 1) / most_timeline_rows;

  const Axis time = stamp_axis(result);
  Plot plot{Scale{time, ends},
            Scale{{"Block", Spacing::counts}, std::array{static_cast<double>(starts.size())}}};
  for (std::size_t block = 0; block < starts.size(); block += step) {
    const std::string unit =
        block < units.size() ? fmt::format(" on unit {:.0f}", units[block]) : "";
    plot.box({starts[block], static_cast<double>(block)},
             {ends[block], static_cast<double>(block + step)}, 0,
             fmt::format("Block {}{}: {} to {}", block, unit, time.text(starts[block]),
                         time.text(ends[block])));
  }
  std::string caption = chart.caption;
  if (step > 1) caption += fmt::format(" One block in {} is drawn.", step);
  return {chart.title, caption, plot.markup()};
}

}  // namespace

Charts timelines(const DeclaredChart& chart, std::span<const LabelledDevice> devices) {
  const bool of_warps = chart.kind == ChartKind::warp_timeline;
  Charts charts;
  std::set<std::string> seen;
  for (const LabelledDevice& shown : devices) {
    // A CPU has no warps, whatever a file says.
    if (of_warps && shown.device->is_cpu()) continue;
    const std::vector<const Result*> cases = measured(shown, chart.benchmark);
    const auto traced =
        std::ranges::find_if(cases, [](const Result* it) { return !it->trace.empty(); });
    if (traced == cases.end()) continue;
    const std::string policy = of_warps ? policy_found(shown) : "";
    doc::Chart drawn =
        of_warps ? warp_timeline(chart, **traced, policy) : block_timeline(chart, **traced);
    // The first of a node's like cards stands for all.
    const std::string kind = shown.run->host.name + shown.device->backend + shown.device->name;
    if (drawn.markup.empty() || !seen.insert(kind + policy).second) continue;
    if (charts.size() == most_timed_devices) {
      charts.back().caption += fmt::format(" Only {} devices have this drawn.", most_timed_devices);
      break;
    }
    if (devices.size() > 1) drawn.title += " (" + marked_label(shown) + ")";
    charts.push_back(std::move(drawn));
  }
  return charts;
}

}  // namespace gpubench::html
