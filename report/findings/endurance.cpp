// A rate under a long load: how far it sinks, and whether it collapses on the way.

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/statistics.hpp"
#include "report/findings/collapse.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/trace.hpp"

namespace gpubench::findings {
namespace {

constexpr const char* check_cooling = "Check the card's cooling and power limit.";

double median_of(std::span<const double> values) { return median({values.begin(), values.end()}); }

/// The last third of a column, by when the device has warmed up.
double settled(std::span<const double> column) {
  return median_of(column.last((column.size() + 2) / 3));
}

/// "; clock 1980 to 1615 MHz; temperature 45 to 63 C", from two readings of each sensor's column.
std::string sensor_changes(const Result& result, const auto& before, const auto& after) {
  std::string text;
  for (const auto& [name, words, unit] :
       {std::array{"clock_mhz", "clock", "MHz"}, std::array{"temperature_c", "temperature", "C"},
        std::array{"power_w", "power", "W"}}) {
    const auto column = column_of(result, name);
    if (column.size() != column_of(result, "rate").size()) continue;
    text += fmt::format("; {} {:.0f} to {:.0f} {}", words, before(column), after(column), unit);
  }
  return text;
}

void name_collapse(DeviceAnalysis& analysis, const Result& result, const Collapse& collapse) {
  const auto rates = column_of(result, "rate");
  const double share = median_of(collapse.of(rates)) / collapse.usual;
  const auto best =
      static_cast<std::size_t>(std::ranges::find(rates, collapse.usual) - rates.begin());
  const std::string seen = fmt::format(
      "{} collapsed to {} of its {} for {}, starting {} into the run{}.", describe(result),
      percent(share), format_figure(collapse.usual, result.unit), format_duration(collapse.seconds),
      format_duration(collapse.start_seconds),
      sensor_changes(
          result, [&](std::span<const double> column) { return column[best]; },
          [&](std::span<const double> column) { return median_of(collapse.of(column)); }));
  const Fields data{
      {"share", share}, {"start_seconds", collapse.start_seconds}, {"seconds", collapse.seconds}};
  if (analysis.device().is_cpu()) {
    analysis.add_finding("rate_collapse", Severity::insight, seen, data);
  } else {
    analysis.add_warning("rate_collapse", seen, check_cooling, data);
  }
}

std::string energy_text(const Result& result) {
  const double energy = usable_number(result.details, "picojoules_per_operation");
  return energy > 0 ? "; " + format_number(energy) + " pJ for each operation" : "";
}

/// A CPU shares its cores, and only a long freeze counts against it.
void find_freeze(DeviceAnalysis& analysis, const Result& result, const LostTime& lost) {
  const double allowed = analysis.device().is_cpu() ? lost.wall_seconds / 4 : 0;
  if (lost.frozen_seconds <= allowed) return;
  analysis.add_warning(
      "frozen",
      fmt::format("{} stood still for at least {} of its {}.", describe(result),
                  format_duration(lost.frozen_seconds), format_duration(lost.wall_seconds)),
      "Unless the program was suspended, read the kernel log (dmesg).",
      {{"seconds", lost.frozen_seconds}});
}

/// One window alone is a hiccup of the host.
bool dips_again_and_again(DeviceAnalysis& analysis, const Result& result, const LostTime& lost) {
  if (analysis.device().is_cpu() || lost.slow_windows < 2 ||
      lost.slow_seconds < 0.05 * lost.wall_seconds) {
    return false;
  }
  analysis.add_warning(
      "rate_collapse",
      fmt::format("{} fell to as little as {} of its rate in {} windows, for {} of its {}.",
                  describe(result), percent(lost.slowest_share), lost.slow_windows,
                  format_duration(lost.slow_seconds), format_duration(lost.wall_seconds)),
      check_cooling, {{"share", lost.slowest_share}, {"seconds", lost.slow_seconds}});
  return true;
}

/// A card that is slow from the first window on shows it only beside its figures from before. The
/// burn-in's checks and copies cost it up to a quarter of that rate.
bool starts_far_below_first_figure(DeviceAnalysis& analysis, const Measurement& load) {
  const Fields& params = load.result->params;
  if (analysis.device().is_cpu() || params.number(param::n) < 4096) return false;
  for (const Measurement& first : analysis.headlines(bench::gemm_square)) {
    const Fields& its = first.result->params;
    const double share = load.value / first.value;
    if (its.text(param::impl) != params.text(param::impl) ||
        its.text(param::type) != params.text(param::type) ||
        its.find(param::accumulation) != nullptr ||
        share >= 0.75 * least_lasting_share(analysis.device())) {
      continue;
    }
    analysis.add_warning("sustained_rate",
                         fmt::format("{} runs at {}, where the card had reached {} before.",
                                     describe(*load.result), load.text(), first.text()),
                         check_cooling,
                         {{"burst", first.value}, {"sustained", load.value}, {"share", share}});
    return true;
  }
  return false;
}

void weigh_endurance(DeviceAnalysis& analysis, const Measurement& load) {
  const Result& result = *load.result;
  const LostTime lost = find_lost_time(analysis.device(), result);
  find_freeze(analysis, result, lost);

  const auto rates = column_of(result, "rate");
  const auto is_rate = [](double rate) { return rate == 0 || is_usable(rate); };
  const auto first = std::ranges::find_if(rates, is_usable);
  if (rates.size() < 4 || first == rates.end() || !std::ranges::all_of(rates, is_rate)) return;
  const double burst = *first;
  const double sustained = settled(rates);
  const double share = sustained / burst;
  const bool sinks = share < least_lasting_share(analysis.device()) && !analysis.device().is_cpu();
  // A rate that sinks slowly ends below its usual one too, but has no moment to name.
  const std::optional<Collapse> collapse = find_collapse(analysis.device(), result);
  bool collapses = collapse && (!sinks || collapse->is_sudden);
  if (collapses) name_collapse(analysis, result, *collapse);
  if (!collapses && !sinks) collapses = dips_again_and_again(analysis, result, lost);
  if (!collapses && !sinks && starts_far_below_first_figure(analysis, load)) return;
  const std::string seen = fmt::format(
      "{} starts at {} and sustains {}, {}{}{}.", describe(result),
      format_figure(burst, result.unit), format_figure(sustained, result.unit),
      share * analysis.noise() < 1 ? percent(1 - share) + " less"
      : collapses                  ? "apart from a collapse"
                                   : "with no clear loss",
      sensor_changes(
          result, [](std::span<const double> column) { return column.front(); }, settled),
      energy_text(result));
  const Fields data{{"burst", burst}, {"sustained", sustained}, {"share", share}};
  if (sinks && !collapses) {
    analysis.add_warning("sustained_rate", seen, check_cooling, data);
  } else {
    analysis.add_finding("sustained_rate", Severity::insight, seen, data);
  }
}

}  // namespace

void judge_endurance(DeviceAnalysis& analysis) {
  for (const BenchmarkName benchmark : {bench::gemm_sustained, bench::stress_burn}) {
    for (const Measurement& load : analysis.headlines(benchmark)) {
      weigh_endurance(analysis, load);
    }
  }
}

}  // namespace gpubench::findings
