#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/gate/gate_options.hpp"
#include "cli/gate/repeats.hpp"
#include "cli/setup/device_choice.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "report/verdict/gate/paired.hpp"
#include "report/verdict/gate/series.hpp"

namespace gpubench {
namespace {

struct AbOptions {
  MeasureOptions measure{.profile = "quick"};
  std::vector<std::string> old_variables;
  std::vector<std::string> new_variables;
  std::optional<double> budget_seconds;
  GateOptions gate;
};

/// One of the two drivers, with the cases that are still open.
struct AbSide {
  std::string name;
  DeviceSelection selection;
  Run planned;
  std::optional<Run> series;

  Run measure(const Profile& profile, const std::string& run_label) const {
    return measure_once(planned, selection, profile, run_label + ", " + name);
  }
  void add(const Run& round) {
    if (series) {
      gate::extend_series(*series, round);
    } else {
      series = gate::start_series(round);
    }
  }
};

DeviceSelection selection_with(const std::string& option, const std::vector<std::string>& variables,
                               const MeasureOptions& options, const Profile& profile) {
  try {
    return select_devices(options, profile, variables);
  } catch (const NoUsableDevice& error) {
    throw NoUsableDevice{fmt::format("with {} {}, {}", option, join(variables, " "), error.what()),
                         error.inventory()};
  }
}

void check_variables(const AbOptions& options) {
  if (options.old_variables.empty() && options.new_variables.empty()) {
    throw UsageError{
        "say how the sides differ, as in --old OCL_ICD_VENDORS=old.icd --new "
        "OCL_ICD_VENDORS=new.icd."};
  }
  for (const std::vector<std::string>* side : {&options.old_variables, &options.new_variables}) {
    for (const std::string& variable : *side) {
      if (!contains(variable, "=") || variable.starts_with('=')) {
        throw UsageError{"--old and --new take KEY=VALUE, not '" + variable +
                         "'. The selection goes before them."};
      }
    }
  }
}

/// Only variables that choose or tune a driver keep their values. Any other may hold a token.
std::vector<std::string> fit_to_share(std::vector<std::string> variables) {
  // clang-format off
  constexpr std::array known{
      "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_LAYERS", "LD_LIBRARY_PATH", "LD_PRELOAD",
      "GPUBENCH_CUBLASLT", "GPUBENCH_NCCL", "GPUBENCH_FAULTS", "CUDA_VISIBLE_DEVICES",
      "CUDA_MODULE_LOADING", "CUDA_LAUNCH_BLOCKING", "CUDA_DEVICE_MAX_CONNECTIONS",
      "NVIDIA_TF32_OVERRIDE", "ROCR_VISIBLE_DEVICES", "HSA_ENABLE_SDMA", "GPU_MAX_HW_QUEUES",
      "RUSTICL_ENABLE", "POCL_DEVICES", "POCL_AFFINITY", "POCL_MAX_PTHREAD_COUNT"};
  // clang-format on
  for (std::string& variable : variables) {
    const std::string name = variable.substr(0, variable.find('='));
    if (!is_nccl_tuning(name) && std::ranges::count(known, name) == 0) variable = name + "=...";
  }
  return variables;
}

/// A case is no longer measured once it has a verdict, which gives its time to the others.
void keep_undecided(const gate::Review& verdict, AbSide& old, AbSide& now) {
  std::vector<Result> open;
  for (const gate::JudgedCase& judged : verdict.cases) {
    if (judged.is_undecided() || judged.needs_more_runs()) open.push_back(judged.subject);
  }
  now.planned = narrowed_to(std::move(now.planned), open);
  const std::vector<DevicePair> pairs = pair_devices(old.planned.devices, now.planned.devices);
  const CaseIndex index{now.planned};
  std::erase_if(old.planned.results,
                [&](const Result& it) { return index.find(it, pairs) == nullptr; });
}

gate::Review alternate(AbSide old, AbSide now, const Profile& profile, const AbOptions& options,
                       const gate::Policy& policy) {
  const int most_pairs = options.budget_seconds ? 1000 : 30;
  const Stopwatch stopwatch;
  for (int pairs = 2;; pairs += 2) {
    // In the order ABBA, a steady drift favours neither.
    const std::string run_label = fmt::format("pairs {} and {}, {}", pairs - 1, pairs,
                                              counted(now.planned.results.size(), "case"));
    for (AbSide* side : {&old, &now, &now, &old}) side->add(side->measure(profile, run_label));
    Run after = now.series.value_or(Run{});
    after.complete = !interruption();
    gate::Review verdict = gate::judge_pairs(old.series.value_or(Run{}), after, policy);
    keep_undecided(verdict, old, now);
    if (now.planned.results.empty() || pairs >= most_pairs || !after.complete ||
        stopwatch.seconds() >= options.budget_seconds.value_or(900)) {
      verdict.add_note(fmt::format("Measured up to {} pairs of rounds, in {}.", pairs,
                                   format_duration(stopwatch.seconds())));
      return verdict;
    }
  }
}

Exit compare_sides(AbOptions options) {
  check_variables(options);
  MeasureOptions& measure = options.measure;
  if (measure.selection.empty()) measure.selection = {"all"};
  const gate::Policy policy = options.gate.read_policy();
  const RunConfig config = read_config(measure);
  const Host host = describe_host(measure.host);
  const Outputs outputs{options.gate.output, host.name, measure.input_files()};
  Profile profile = config.profile;
  profile.rounds = 1;

  AbSide old{"old", selection_with("--old", options.old_variables, measure, profile)};
  AbSide now{"new", selection_with("--new", options.new_variables, measure, profile)};
  old.planned = plan_for_gate(config, host, old.selection, false);
  policy.check_against({&old.planned, 1});
  warn_before_measuring(old.selection, old.planned);

  // The first rounds fill the drivers' kernel caches, and pick the tuning that both sides then run.
  const Run first = old.measure(profile, "warming up");
  if (interruption()) throw Interrupted{};
  require_cases(first, old.selection);
  old.planned = narrowed_to(std::move(old.planned), first.results);
  now.planned = plan_replay(old.planned, host, now.selection);
  const Run trial = now.measure(profile, "warming up");
  for (Result& planned : now.planned.results) {
    const Result* tried = CaseIndex{trial}.find(planned);
    if (tried != nullptr && is_failure(tried->status)) planned.reject(tried->status, tried->reason);
  }

  gate::Review verdict = alternate(std::move(old), std::move(now), profile, options, policy);
  verdict.against = options.old_variables.empty() ? "its usual environment"
                                                  : join(fit_to_share(options.old_variables), " ");
  add_commands(verdict, {fit_to_share(options.new_variables), config.profile.name, measure.replay,
                         measure.bitstreams});
  return options.gate.deliver(verdict, outputs);
}

}  // namespace

Command ab_command() {
  const auto it = std::make_shared<AbOptions>();
  return {.name = "ab",
          .summary = "Compare two drivers or libraries that are installed side by side",
          .example = "ab transfer --old OCL_ICD_VENDORS=old.icd --new OCL_ICD_VENDORS=new.icd",
          .options =
              joined({it->measure.declare_cases(),
                      {greedy(repeated_option("--old", "KEY=VALUE", it->old_variables,
                                              "The environment of the good side")),
                       greedy(repeated_option("--new", "KEY=VALUE", it->new_variables,
                                              "The environment of the side to judge")),
                       duration_option("--budget", it->budget_seconds,
                                       "When to give up; by default after 30 pairs or 15 minutes")},
                      it->measure.declare_devices(),
                      it->gate.declare()}),
          .run = [it] {
            return keeping_metrics_current(it->gate.output, "check", it->measure.host,
                                           [&] { return compare_sides(*it); });
          }};
}

}  // namespace gpubench
