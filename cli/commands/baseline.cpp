#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/gate/repeats.hpp"
#include "cli/gate/saved_runs.hpp"
#include "cli/outputs.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/loader.hpp"
#include "report/render/gate/render.hpp"
#include "report/verdict/gate/evidence.hpp"
#include "report/verdict/gate/spread.hpp"

namespace gpubench {
namespace {

struct BaselineOptions {
  MeasureOptions measure;
  std::vector<std::string> from;
  int runs = 5;
  bool every_point = false;
  OutputOptions output{.formats = gate::baseline_formats(), .has_charts = false};
};

gate::Baseline baseline_of(const std::vector<gate::NamedRun>& runs, const Profile& profile,
                           const BaselineOptions& options) {
  std::vector<std::string> warnings;
  gate::Baseline baseline = gate::make_baseline(runs, options.every_point, warnings);
  baseline.recipe = {profile.rounds, profile.timeout_seconds, profile.sampling,
                     profile.detail != Detail::fine};
  for (const std::string& warning : warnings) print_warning(warning);
  return baseline;
}

Exit deliver_baseline(const gate::Baseline& baseline, const Outputs& outputs) {
  outputs.deliver([&](Format format) { return gate::render(baseline, format); });
  if (const std::string weakness = gate::weakness_of(baseline, gate::expected_noise(baseline));
      !weakness.empty()) {
    print_warning(weakness);
  }

  std::vector<std::string> lacking;
  for (const DeviceInfo& device : baseline.run.devices) {
    const auto is_its_figure = [&](const Result& it) {
      return gate::has_direction(it) && gate::involves(it, device);
    };
    if (device.is_real_accelerator() && std::ranges::none_of(baseline.run.results, is_its_figure)) {
      lacking.push_back(device.id);
    }
  }
  if (lacking.empty()) return Exit::fine;
  print_warning("the baseline has no figure of " + some_of(lacking, 8) +
                ", so no check against it can pass. Record it again, or name the other devices "
                "with --device.");
  return exit_of(Outcome::inconclusive);
}

/// A result names its profile, and does not hold it.
Profile profile_of_stored(const Run& run, const MeasureOptions& options) {
  try {
    return load_profile(run.profile.empty() ? options.profile : run.profile);
  } catch (const UsageError&) {
    print_warning(
        fmt::format("the runs' profile {} is not here, so check will sample as {} does. "
                    "--profile names another.",
                    run.profile, options.profile));
    return load_profile(options.profile);
  }
}

Exit baseline_from_files(const BaselineOptions& options) {
  options.measure.refuse_devices_for_stored_runs();
  const std::vector<std::string>& selection = options.measure.selection;
  const auto is_left_out = [&](const Result& result) {
    return std::ranges::none_of(
        selection, [&](const auto& it) { return names_benchmark(it, result.benchmark); });
  };
  std::vector<std::string> unseen = selection;
  std::vector<gate::NamedRun> runs;
  const std::vector<InputFile> files = list_inputs(options.from);
  load_every_run(
      files, Naming::repeats, Keep::everything, print_warning, [&](Run run, const InputFile& file) {
        std::erase_if(run.results, is_left_out);
        for (const Result& result : run.results) {
          std::erase_if(unseen,
                        [&](const auto& it) { return names_benchmark(it, result.benchmark); });
        }
        if (!options.measure.host.empty()) run.host.name = options.measure.host;
        runs.push_back({file.path, std::move(run)});
      });
  if (!unseen.empty()) select_benchmarks(unseen, {});  // Throws for a misspelt name.
  const Run& first = runs.front().run;
  return deliver_baseline(baseline_of(runs, profile_of_stored(first, options.measure), options),
                          Outputs{options.output, first.host.name, paths_of(files)});
}

/// A disturbed run is measured again, up to as many times as runs were asked for.
bool needs_another_run(const std::vector<gate::NamedRun>& runs, std::size_t wanted) {
  return runs.size() < wanted ||
         (runs.size() < 2 * wanted && gate::count_quiet_runs(runs) < wanted);
}

Exit abandon_baseline(const SavedRuns& saved, const std::string& cause, Exit exit) {
  print_error(cause + ", so no baseline was written.");
  saved.announce();
  return exit;
}

Exit measure_baseline(const BaselineOptions& options) {
  const RunConfig config = read_config(options.measure);
  const Host host = describe_host(options.measure.host);
  const Outputs outputs{options.output, host.name, options.measure.input_files()};
  const DeviceSelection selection = select_devices(options.measure, config.profile);
  Run planned = plan_for_gate(config, host, selection, options.every_point);
  warn_before_measuring(selection, planned);

  std::vector<gate::NamedRun> runs;
  SavedRuns saved;
  Profile controlled = config.profile;
  controlled.sampling.controls = true;
  while (needs_another_run(runs, options.runs)) {
    const std::size_t number = runs.size() + 1;
    const std::string name = std::cmp_less_equal(number, options.runs)
                                 ? fmt::format("run {} of {}", number, options.runs)
                                 : fmt::format("run {}, in place of a disturbed one", number);
    runs.push_back(
        {fmt::format("run {}", number), measure_once(planned, selection, controlled, name)});
    const Run& run = runs.back().run;
    saved.add(run);
    if (const std::optional<Exit> signal = interruption()) {
      return abandon_baseline(saved, "interrupted", *signal);
    }
    if (std::ranges::any_of(run.results, is_failure, &Result::status)) {
      return abandon_baseline(saved, "a case failed", Exit::failed);
    }
    require_cases(run, selection);
    planned = narrowed_to(std::move(planned), run.results);
  }
  if (std::cmp_greater(runs.size(), options.runs)) {
    print_note(fmt::format("Measured {} runs, not {}, since some looked disturbed.", runs.size(),
                           options.runs));
  }
  const gate::Baseline baseline = baseline_of(runs, config.profile, options);
  try {
    const Exit exit = deliver_baseline(baseline, outputs);
    saved.remove();
    return exit;
  } catch (const UsageError&) {
    saved.announce();
    if (saved.count() < runs.size() && options.output.format != Format::json) {
      print_note("So that it is not lost, the baseline's JSON goes to standard output.");
      print_result(gate::render(baseline, Format::json));
    }
    throw;
  }
}

Exit record_baseline(BaselineOptions options) {
  const auto is_json = [](const std::string& file) { return lower_case(file).ends_with(".json"); };
  if (options.output.format != Format::json &&
      std::ranges::none_of(options.output.files, is_json)) {
    throw UsageError{"name the baseline's file, as in 'gpubench baseline -o baseline.json'."};
  }
  if (options.measure.selection.empty()) options.measure.selection = {"all"};
  return options.from.empty() ? measure_baseline(options) : baseline_from_files(options);
}

}  // namespace

Command baseline_command() {
  const auto it = std::make_shared<BaselineOptions>();
  return {.name = "baseline",
          .summary = "Record a good driver's figures and their noise, for check to compare with",
          .example = "baseline --profile quick -o baseline.json",
          .options = joined(
              {it->measure.declare_cases(),
               it->measure.declare_devices(),
               {count_option("--runs", it->runs, 2, 1000, "Separate runs to measure; 5 by default"),
                greedy(repeated_option("--from", "FILE", it->from,
                                       "Take stored runs instead of measuring")),
                flag_option("--all", it->every_point,
                            "Gate every point of every sweep, not only headlines")},
               it->output.declare()}),
          .run = [it] { return record_baseline(*it); }};
}

}  // namespace gpubench
