#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/protocol.hpp"
#include "core/result.hpp"

namespace gpubench::gate {

/// How a baseline's cases were sampled, so that `check` samples them alike.
struct Recipe {
  int rounds = 1;
  double timeout_seconds = 120;
  Sampling sampling;
  bool repeats_less = false;  ///< As a large node does in a profile that is not of fine detail.
  bool operator==(const Recipe&) const = default;
};

struct Baseline {
  /// Its cases have the geometric mean of the runs as their value. Their details hold `spread`, the
  /// standard deviation of that figure's logarithm between runs, and `round_spread`, that between
  /// the rounds of one run, with the worst symptoms of any run. Where disturbed figures were set
  /// aside, `set_aside` says by how many that lowers `samples`.
  Run run;
  int runs = 0;
  int machines = 1;
  Recipe recipe;

  bool is_pool() const { return machines > 1; }
  /// How many independent figures stand behind each spread.
  int samples() const { return is_pool() ? machines : runs; }
  int samples_of(const Result& result) const {
    return samples() - static_cast<int>(result.details.number("set_aside").value_or(0));
  }

  bool operator==(const Baseline&) const = default;
};

struct NamedRun {
  std::string name;  ///< For messages.
  Run run;
};

/// Keeps the headlines and the small copies, or with `every_point` all cases. Disturbed runs and
/// figures are set aside. Throws UsageError for runs that have
/// failed cases, are incomplete, or are from different hardware. Adds lesser doubts to `warnings`.
Baseline make_baseline(std::span<const NamedRun> runs, bool every_point,
                       std::vector<std::string>& warnings);

/// How many of the runs give no sign of another job. It throws as `make_baseline` does.
std::size_t count_quiet_runs(std::span<const NamedRun> runs);

/// The place of the baseline of this machine's very cards, or else of a pool of like ones. Among
/// equals, the newest.
std::optional<std::size_t> choose_baseline(std::span<const Baseline> baselines, const Host& host,
                                           std::span<const DeviceInfo> devices);

/// A pool also stands for further cards like its own. Any other baseline is left as it is.
Baseline widened_to(Baseline baseline, std::span<const DeviceInfo> devices);

/// A baseline's file is a result file with one more key, so every other command reads it too.
constexpr int baseline_format_version = 1;

std::string to_json(const Baseline& baseline);

/// Nothing for a file that does not claim to be a baseline. Throws UsageError with the cause.
std::optional<Baseline> baseline_from_json(std::string_view text);

}  // namespace gpubench::gate
