#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <chrono>
#include <thread>
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/doctor/presentation.hpp"
#include "cli/gate/baseline_store.hpp"
#include "cli/gate/gate_options.hpp"
#include "cli/gate/repeats.hpp"
#include "cli/reference_files.hpp"
#include "cli/setup/device_choice.hpp"
#include "cli/setup/host_facts.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/input_file.hpp"
#include "report/read/loader.hpp"
#include "report/verdict/gate/series.hpp"
#include "report/verdict/gate/spread.hpp"
#include "report/verdict/gate/stored.hpp"

namespace gpubench {
namespace {

struct CheckOptions {
  std::string baseline;
  std::vector<std::string> from;
  std::vector<std::string> more_runs;  ///< What a shell makes of `--from new*.json`, but the first.
  MeasureOptions measure;
  GateOptions gate;

  Outputs outputs(const BaselineStore& store, const std::string& host,
                  std::vector<std::string> inputs = {}) const {
    inputs.insert(inputs.end(), store.files().begin(), store.files().end());
    return {gate.output, host, inputs};
  }

  Exit deliver(gate::Review verdict, const gate::Baseline& chosen, const std::string& file,
               const Outputs& to) const {
    verdict.against =
        fmt::format("{} ({}{}{})", file, counted(chosen.runs, "run"),
                    chosen.is_pool() ? " on a pool of " + counted(chosen.machines, "machine") : "",
                    chosen.run.time.empty() ? "" : ", " + chosen.run.time);
    add_commands(verdict,
                 {.profile = chosen.run.profile, .replay = file, .bitstreams = measure.bitstreams});
    return gate.deliver(std::move(verdict), to);
  }
};

/// Early CSV files have no column for them, so that a pass would claim too much.
void warn_of_unrecorded_faults(gate::Review& verdict, const std::vector<std::string>& files) {
  for (const std::string& file : std::set<std::string>{files.begin(), files.end()}) {
    if (!lower_case(file).ends_with(".csv") || contains(read_text_file(file), "xids")) continue;
    verdict.warnings.push_back(fmt::format(
        "Xids and ECC errors cannot be judged: {} does not record them. Give the run's JSON.",
        file));
  }
}

Exit check_stored(const CheckOptions& options, const gate::Policy& policy) {
  options.measure.refuse_devices_for_stored_runs();
  std::vector<gate::NamedRun> runs;
  const std::vector<InputFile> files = list_inputs(options.from);
  load_every_run(
      files, Naming::repeats, Keep::for_verdicts, print_warning,
      [&](Run run, const InputFile& file) { runs.push_back({file.path, std::move(run)}); });
  Run series = gate::series_of_stored(runs);
  if (!options.measure.host.empty()) series.host.name = options.measure.host;

  const BaselineStore store{with_host(options.baseline, series.host.name)};
  store.check_policy(policy);
  const Outputs outputs = options.outputs(store, series.host.name, paths_of(files));
  const auto [baseline, file] = store.pick(series.host, series.devices);
  gate::Review verdict = gate::judge_stored(baseline, runs, series, policy);
  warn_of_unrecorded_faults(verdict, paths_of(files));
  return options.deliver(std::move(verdict), baseline, file, outputs);
}

/// Devices that are here, and that --device leaves out, are not missing.
void leave_out_unchosen(Run& cases, const DeviceSelection& selection) {
  const std::vector<DevicePair> chosen = pair_devices(cases.devices, infos_of(selection.devices));
  std::vector<DeviceInfo> rest = cases.devices;
  std::erase_if(rest, [&](const DeviceInfo& it) { return pair_of(chosen, it.id) != nullptr; });
  for (const DevicePair& pair : pair_devices(rest, selection.unchosen())) {
    std::erase(cases.devices, pair.old);
    std::erase_if(cases.results, [&](const Result& it) {
      return it.device == pair.old.id || it.params.text("peer") == pair.old.id;
    });
  }
  if (cases.results.empty()) throw NoDeviceError{"--device names none of the baseline's devices."};
}

gate::Review measure_and_confirm(const gate::Baseline& baseline, const Host& host,
                                 const DeviceSelection& selection, const CheckOptions& options,
                                 const gate::Policy& policy) {
  Profile profile{
      .rounds = baseline.recipe.rounds,
      .timeout_seconds = options.measure.timeout_seconds.value_or(baseline.recipe.timeout_seconds),
      .sampling = baseline.recipe.sampling,
      .detail = baseline.recipe.repeats_less ? Detail::normal : Detail::fine};
  profile.sampling.controls = true;
  const Run planned = plan_replay(baseline.run, host, selection);
  warn_before_measuring(selection, planned);
  Run series = gate::start_series(measure_once(
      planned, selection, profile, "measuring " + counted(planned.results.size(), "case")));
  for (;;) {
    gate::Review verdict = gate::judge_against(baseline, series, policy);
    const std::vector<Result> suspects = gate::suspects_of(verdict);
    if (suspects.empty() || !series.complete) return verdict;
    if (std::ranges::any_of(verdict.cases, [](const gate::JudgedCase& it) {
          return it.needs_more_runs() && it.awaits_host;
        })) {
      std::this_thread::sleep_for(std::chrono::seconds{1});
    }
    gate::extend_series(
        series, measure_once(narrowed_to(planned, suspects), selection, profile,
                             "measuring " + counted(suspects.size(), "doubtful case") + " again"));
  }
}

/// A CPU beside the cards, and a card's second route, are not worth a word.
bool is_untested(const DeviceInfo& device, const std::vector<DeviceInfo>& tested) {
  const auto covers_it = [&](const DeviceInfo& it) {
    return it.id == device.id || same_card(it, device);
  };
  return std::ranges::none_of(tested, covers_it) &&
         (device.is_real_accelerator() ||
          std::ranges::count(tested, device.kind, &DeviceInfo::kind) > 0);
}

Exit check_live(CheckOptions options, const gate::Policy& policy) {
  const Host host = describe_host(options.measure.host);
  const BaselineStore store{with_host(options.baseline, host.name)};
  store.check_policy(policy);
  store.require_runnable();
  const Outputs outputs = options.outputs(store, host.name);

  // The baseline says which devices count. With none at all, CI still wants the verdict's files.
  const bool any_device = options.measure.devices.empty();
  if (any_device) options.measure.devices = {"all"};
  DeviceSelection selection;
  try {
    selection = select_devices(options.measure, {});
  } catch (const NoUsableDevice& error) {
    if (!any_device) throw;
    selection.inventory = error.inventory();
  }
  const std::vector<DeviceInfo> present = infos_of(selection.inventory.devices);
  if (present.empty()) {
    print_error("there is no usable device.");
    doctor::print_diagnosis(selection.inventory);
    gate::Review verdict;
    verdict.host = host.name;
    verdict.time = utc_now("%FT%TZ");
    verdict.against = options.baseline;
    verdict.add_problem("lost", "There is no usable device.");
    for (const std::string& fault : selection.inventory.faults) verdict.add_note(fault);
    options.gate.deliver(verdict, outputs);
    return Exit::nothing_measured;
  }
  auto [baseline, file] = store.pick(host, present);
  leave_out_unchosen(baseline.run, selection);

  gate::Review verdict = measure_and_confirm(baseline, host, selection, options, policy);
  for (const std::string& fault : selection.inventory.faults) verdict.add_note(fault);
  for (const DeviceInfo& device : infos_of(selection.devices)) {
    if (!is_untested(device, verdict.devices)) continue;
    verdict.add_note(device.id + " (" + device.name + ") is new, and not judged.");
    // Built-in graphics beside the cards is often left out of a baseline on purpose.
    if (device.is_real_accelerator() && !device.shares_host_memory) {
      verdict.gaps.push_back({.id = "card_not_judged",
                              .seen = "the baseline does not have it",
                              .next_step = "Record a new one, or name its devices with --device.",
                              .devices = {device.id}});
    }
  }
  return options.deliver(std::move(verdict), baseline, file, outputs);
}

Exit check_baseline(CheckOptions options) {
  if (options.from.empty() && !options.more_runs.empty()) {
    throw UsageError{
        excerpt(options.more_runs.front()) +
        " is one argument too many. To judge a stored run, put --from in front of it."};
  }
  options.from.insert(options.from.end(), options.more_runs.begin(), options.more_runs.end());
  if (options.baseline.empty()) {
    throw UsageError{
        "name a baseline or a folder of them first, as in 'gpubench check baseline.json'."};
  }
  const gate::Policy policy = options.gate.read_policy();
  return options.from.empty() ? check_live(options, policy) : check_stored(options, policy);
}

}  // namespace

Command check_command() {
  const auto it = std::make_shared<CheckOptions>();
  return {.name = "check",
          .summary = "Check a new driver against a baseline, and fail if it is slower or wrong",
          .example = "check baseline.json --expect-driver 580.65.06 -o verdict.xml",
          .options = joined(
              {{text_option("baseline", "FILE", it->baseline,
                            "A baseline, or a folder of them; %h is the node's name"),
                repeated_option("--from", "FILE", it->from,
                                "Judge a stored run, or several in any order"),
                repeated_option("runs", "FILE", it->more_runs, "Further stored runs, after --from"),
                reference_option()},
               it->measure.declare_devices(),
               it->gate.declare()}),
          .run = [it] {
            return keeping_metrics_current(it->gate.output, "check", it->measure.host,
                                           [&] { return check_baseline(*it); });
          }};
}

}  // namespace gpubench
