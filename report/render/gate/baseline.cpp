#include <fmt/core.h>

#include <algorithm>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/render/gate/render.hpp"
#include "report/render/render.hpp"
#include "report/verdict/gate/baseline.hpp"
#include "report/verdict/gate/series.hpp"
#include "report/verdict/gate/spread.hpp"

namespace gpubench::gate {
namespace {

std::vector<double> known(const std::vector<std::optional<double>>& shares) {
  std::vector<double> values;
  for (const std::optional<double>& share : shares) {
    if (share) values.push_back(*share);
  }
  return values;
}

std::string how_to_improve(const Baseline& baseline, double typical) {
  if (typical < 1.5 * Policy{}.tolerance) {
    return "That limit comes from the tolerance, not from noise. check --tolerance lowers it.";
  }
  Baseline doubled = baseline;
  (baseline.is_pool() ? doubled.machines : doubled.runs) *= 2;
  const std::string gain =
      share_text(median(known(catchable_shares(doubled, expected_noise(doubled)))));
  const std::string more = baseline.is_pool() ? counted(doubled.machines, "machine")
                                              : fmt::format("--runs {}", doubled.runs);
  if (std::ranges::all_of(baseline.run.results, is_own_benchmark, &Result::benchmark)) {
    return fmt::format(
        "With twice as many {} it would be about {}. An idle machine with fixed clocks helps most.",
        baseline.is_pool() ? "machines" : "runs", gain);
  }
  return fmt::format(
      "With {} it would be about {}. An idle machine with fixed clocks helps most, then a longer "
      "--profile, and a narrower selection.{}",
      more, gain,
      baseline.is_pool() ? " A baseline for each machine leaves out the spread between cards."
                         : "");
}

doc::Document baseline_document(const Baseline& baseline) {
  const Run& run = baseline.run;
  doc::Document document{.title = "Baseline of " + run.host.name};
  const std::string made_of =
      fmt::format("{} of {} from {}{}.", baseline.is_pool() ? "A pool baseline" : "A baseline",
                  counted(run.results.size(), "case"), counted(baseline.runs, "run"),
                  baseline.is_pool() ? " on " + counted(baseline.machines, "machine") : "");
  const std::vector<std::optional<double>> shares =
      catchable_shares(baseline, expected_noise(baseline));
  const std::vector<double> judged = known(shares);
  if (judged.empty()) {
    document.add(doc::Banner{made_of + " None measures a speed, so it can catch only failures.",
                             doc::Tone::warning});
  } else {
    document.add(doc::Banner{
        fmt::format("{} The smallest slowdown that it will catch is {} in a typical "
                    "case: {} at best, and {} at worst.",
                    made_of, share_text(median(judged)), share_text(std::ranges::min(judged)),
                    share_text(std::ranges::max(judged)))});
    document.add(doc::Paragraph{how_to_improve(baseline, median(judged))});
  }
  const std::string notice = stand_in_notice(run.devices);
  if (!notice.empty()) document.add(doc::Paragraph{notice, doc::Tone::warning});

  for (const DeviceInfo& device : run.devices) {
    document.add(
        doc::Heading{fmt::format("{}  {} ({}{})", device.id, device.name, kind_text(device),
                                 device.driver.empty() ? "" : ", driver " + device.driver),
                     2});
    doc::Table table{"lrrr", {{"case"}, {"value"}, {"spread"}, {"catches"}}};
    for (std::size_t i = 0; i < run.results.size(); ++i) {
      const Result& result = run.results[i];
      const std::optional<double> share = shares[i];
      if (result.device != device.id) continue;
      table.rows.push_back({{describe(result)},
                            {format_figure(result.value.value_or(0), result.unit)},
                            {share_text(result.details.number("spread").value_or(0))},
                            {share ? share_text(*share) : "failures"}});
    }
    document.add(table);
  }
  return document;
}

}  // namespace

Formats baseline_formats() { return {Format::table, Format::json, Format::markdown, Format::html}; }

std::string render(const Baseline& baseline, Format format) {
  return format == Format::json ? to_json(baseline)
                                : doc::render(baseline_document(baseline), format);
}

}  // namespace gpubench::gate
