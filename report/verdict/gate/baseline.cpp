#include "report/verdict/gate/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "report/verdict/gate/disturbance.hpp"
#include "report/verdict/gate/host_state.hpp"
#include "report/verdict/gate/paired_run.hpp"
#include "report/verdict/gate/series.hpp"
#include "report/verdict/gate/small_copies.hpp"
#include "report/verdict/gate/symptoms.hpp"

namespace gpubench::gate {
namespace {

/// More digits would only clutter the file's diffs.
double shortened(double value) { return parse_number(fmt::format("{:.5g}", value)).value_or(0); }

using PairedRuns = std::vector<PairedRun>;

PairedRuns pair_all(std::span<const NamedRun> runs, std::vector<std::string>& warnings) {
  return map_to_vector(
      runs, [&](const NamedRun& it) { return pair_with_first(it, runs.front(), warnings); });
}

int count_machines(const PairedRuns& runs) {
  std::set<std::string_view> machines;
  for (const PairedRun& run : runs) machines.insert(run.machine);
  return static_cast<int>(machines.size());
}

/// Nothing unless every run measured the case, and by one method.
std::optional<CaseRuns> runs_of(const Result& lead, const PairedRuns& runs) {
  CaseRuns gathered;
  for (const PairedRun& run : runs) {
    const Result* seen = run.find(lead);
    if (seen == nullptr || !seen->value || seen->method != lead.method) return std::nullopt;
    gathered.scores.push_back(score_of(*seen->value, lead.better));
    gathered.round_variances.push_back(variance(scores_of(*seen)));
  }
  return gathered;
}

std::vector<Disturbance> disturbances_of(const std::vector<Result>& leads, const PairedRuns& runs) {
  std::vector<CaseRuns> cases;
  for (const Result& lead : leads) {
    std::optional<CaseRuns> gathered = runs_of(lead, runs);
    if (gathered && lead.better != Better::neither) cases.push_back(std::move(*gathered));
  }
  return cases.empty() ? std::vector<Disturbance>(runs.size()) : find_disturbed_runs(cases);
}

/// A minority. A pool may well hold two kinds of server, and so keeps four runs of five.
std::size_t most_set_aside(const PairedRuns& runs) {
  return count_machines(runs) > 1 ? runs.size() / 5 : (runs.size() - 1) / 2;
}

void set_aside_disturbed_runs(const std::vector<Result>& leads, PairedRuns& runs,
                              std::vector<std::string>& warnings) {
  const std::vector<Disturbance> found = disturbances_of(leads, runs);
  const auto disturbed = std::ranges::count_if(found, &Disturbance::is_certain);
  const bool are_few = std::cmp_less_equal(disturbed, most_set_aside(runs));
  PairedRuns kept;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (found[i].is_certain) {
      warnings.push_back(fmt::format(
          "{} looks disturbed, and {}: it is behind the other runs in {}, by up to {}.",
          runs[i].name, are_few ? "is set aside" : "so do too many others to set them aside",
          counted(found[i].slow_cases, "case"),
          share_text(loss_of(-found[i].worst_loss, Better::higher))));
    }
    if (!found[i].is_certain || !are_few) kept.push_back(std::move(runs[i]));
  }
  runs = std::move(kept);
}

Fields details_to_keep(const std::vector<Fields>& runs) {
  Fields kept;
  for (const Fields& run : runs) keep_worst_symptoms(kept, run);
  keep_host_state(kept, runs);
  // Bits that differ from run to run can show no change.
  const std::string digest = runs.front().text("digest");
  const auto agrees = [&](const Fields& run) { return run.text("digest") == digest; };
  if (!digest.empty() && std::ranges::all_of(runs, agrees)) kept.set("digest", digest);
  return kept;
}

/// `cases` is the number in the whole baseline.
Result summarise(const Result& lead, const CaseRuns& gathered, const PairedRuns& runs,
                 std::size_t cases, std::vector<std::string>& warnings) {
  const bool keeps_all = lead.better == Better::neither || is_small_copy(lead);
  const std::vector<std::size_t> disturbed =
      find_disturbed_figures(gathered, keeps_all ? 0 : most_set_aside(runs), cases);
  std::map<std::string, std::vector<double>> by_machine;
  std::vector<double> round_variances;
  std::vector<Fields> details;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Result& seen = *runs[i].find(lead);
    if (std::ranges::count(disturbed, i) > 0) {
      warnings.push_back(fmt::format("{} looks disturbed in {} on {}, so its {} is set aside.",
                                     runs[i].name, describe(lead), lead.device,
                                     format_figure(seen.value.value_or(0), seen.unit)));
      continue;
    }
    by_machine[runs[i].machine].push_back(gathered.scores[i]);
    round_variances.push_back(gathered.round_variances[i]);
    details.push_back(seen.details);
  }
  // One run on an unknown machine varies as the machines' means do, and by what they average away.
  std::vector<double> means;
  std::vector<double> averaged_away;
  for (const auto& [machine, logarithms] : by_machine) {
    const auto count = static_cast<double>(logarithms.size());
    means.push_back(mean(logarithms));
    averaged_away.push_back(variance(logarithms) * (by_machine.size() > 1 ? 1 - 1 / count : 1));
  }
  Result kept = lead;
  kept.reject(Status::ok, "");
  kept.warnings.clear();
  kept.conditions = {};
  kept.value = shortened(std::exp(lead.better == Better::lower ? -mean(means) : mean(means)));
  kept.details = {{"spread", shortened(std::sqrt(variance(means) + mean(averaged_away)))},
                  {"round_spread", shortened(std::sqrt(mean(round_variances)))}};
  for (const auto& [name, value] : details_to_keep(details)) {
    const std::optional<double> amount = value.number();
    kept.details.set(name, amount ? Value{shortened(*amount)} : value);
  }
  const int machines = count_machines(runs);
  const auto fewer = machines > 1 ? machines - std::max<std::ptrdiff_t>(std::ssize(means), 2)
                                  : std::ssize(disturbed);
  if (fewer > 0) kept.details.set("set_aside", fewer);
  if (is_small_copy(lead)) kept.details.set(small_copy_mark, true);
  return kept;
}

void keep_devices(Baseline& baseline, const PairedRuns& paired_runs) {
  for (DeviceInfo& device : baseline.run.devices) {
    for (const PairedRun& paired : paired_runs) {
      device.conditions.absorb(pair_of(paired.pairs, device.id)->now.conditions);
    }
    device.conditions.temperature_c = device.conditions.power_w = std::nullopt;
    device.conditions.energy_j.reset();
    // One run's count less another's would pass for errors that rose during a run.
    device.conditions.nvlink_errors = device.conditions.nvlink_errors_at_start = std::nullopt;
    device.conditions.pcie_replays = device.conditions.pcie_replays_at_start = std::nullopt;
    if (!baseline.is_pool()) continue;
    // One card's identity and faults must not vouch for another's.
    device.uuid.clear();
    device.conditions.xids.clear();
    device.conditions.ecc_uncorrected = std::nullopt;
  }
}

void warn_of_left_out(const Baseline& baseline, std::span<const NamedRun> runs,
                      const auto& is_wanted, std::vector<std::string>& warnings) {
  const CaseIndex kept{baseline.run};
  for (const NamedRun& named : runs) {
    const std::vector<DevicePair> pairs = pair_devices(named.run.devices, runs.front().run.devices);
    for (const Result& result : named.run.results) {
      if (!is_wanted(result) || kept.find(result, pairs) != nullptr) continue;
      append_unique(
          warnings,
          fmt::format("{} on {} is left out: not every run measured it, or not by one method.",
                      describe(result), result.device));
    }
  }
}

}  // namespace

Baseline make_baseline(std::span<const NamedRun> runs, bool every_point,
                       std::vector<std::string>& warnings) {
  if (runs.size() < 2) {
    throw UsageError{"a baseline needs two runs or more, to see how runs differ. Five is usual."};
  }
  PairedRuns paired_runs = pair_all(runs, warnings);
  Run first = runs.front().run;
  if (!every_point) mark_small_copies(first);
  const auto is_wanted = [&](const Result& it) {
    // Which points refine a curve differs from run to run.
    if (it.details.find("refined") != nullptr) return false;
    return it.value && (it.headline || every_point || is_small_copy(it));
  };
  std::erase_if(first.results, std::not_fn(is_wanted));
  set_aside_disturbed_runs(first.results, paired_runs, warnings);
  Baseline baseline{.run = {.tool_version = first.tool_version,
                            .time = first.time,
                            .profile = first.profile,
                            .parallel = first.parallel,
                            .host = first.host,
                            .topology = first.topology,
                            .devices = first.devices},
                    .runs = static_cast<int>(paired_runs.size()),
                    .machines = count_machines(paired_runs)};
  if (baseline.is_pool()) baseline.run.host.name = "pool";
  keep_devices(baseline, paired_runs);

  for (const Result& lead : first.results) {
    if (const std::optional<CaseRuns> gathered = runs_of(lead, paired_runs)) {
      baseline.run.results.push_back(
          summarise(lead, *gathered, paired_runs, first.results.size(), warnings));
    }
  }
  if (baseline.run.results.empty()) {
    throw UsageError{
        every_point
            ? "the runs have no measured case in common."
            : "the runs have no measured headline in common. --all takes other points too."};
  }
  warn_of_left_out(baseline, runs, is_wanted, warnings);
  return baseline;
}

std::size_t count_quiet_runs(std::span<const NamedRun> runs) {
  std::vector<std::string> unsaid;
  const std::vector<Result>& cases = runs.front().run.results;
  // A few cases cannot prove a disturbance, but a further run costs little then.
  return std::ranges::count_if(
      disturbances_of(cases, pair_all(runs, unsaid)),
      [&](const Disturbance& it) { return !it.is_certain && 4 * it.slow_cases < cases.size(); });
}

}  // namespace gpubench::gate
