#include <algorithm>
#include <functional>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/health/checkup.hpp"
#include "cli/outputs.hpp"
#include "cli/reference_files.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "report/read/loader.hpp"
#include "report/render/health/report.hpp"
#include "report/verdict/health/expectation.hpp"
namespace gpubench {
namespace {

struct HealthOptions {
  MeasureOptions measure;
  std::vector<std::string> specs;
  std::vector<std::string> stored;
  std::optional<double> burn_seconds;
  bool pulse = false;
  bool strict = false;
  OutputOptions output{.formats = health::report_formats(), .has_charts = false};
};

void add_judged(health::Report& report, const Run& run, const HealthOptions& options) {
  health::Assessment machine = health::assess(run);
  if (options.strict) health::require_every_figure(machine);
  report.add(machine);
}

Exit judge_stored_runs(const HealthOptions& options) {
  options.measure.refuse_devices_for_stored_runs();
  if (options.burn_seconds) {
    throw UsageError{"--burn is for measuring, and --from measures nothing."};
  }

  const std::vector<InputFile> files = list_inputs(
      options.stored, {.skips_named_reports = options.stored.size() > 1, .warn = print_warning});
  health::Report report{options.output.chosen()};
  ReferenceRows rows;
  std::string host;
  load_every_run(files, Naming::by_file, Keep::for_verdicts, print_warning,
                 [&](Run run, const InputFile& /*file*/) {
                   host = host.empty() ? run.host.name : "health";
                   for (const std::string& spec : options.specs) {
                     append_unique(run.expectations, spec);
                   }
                   rows.note_devices(run.devices);
                   add_judged(report, run, options);
                 });
  rows.warn_of_unused();

  Outputs{options.output, host, paths_of(files)}.deliver(
      [&](Format format) { return report.render(format); });
  return exit_of(report.verdict().outcome());
}

Exit judge_this_machine(HealthOptions options) {
  if (options.burn_seconds > 24 * 3600) throw UsageError{"--burn takes at most 24h."};
  if (options.pulse) options.measure.settings.emplace_back("pulse=on");
  const std::string host = describe_host(options.measure.host).name;
  // A burn-in takes too long to lose, and may bring the machine down.
  if (options.burn_seconds && options.output.files.empty()) {
    options.output.files = {fresh_result_stem(host) + ".json"};
  }
  options.output.kind = FileKind::result;
  const Outputs outputs{options.output, host, {}};

  const auto report_on = [&](const Run& run) {
    health::Report report{options.output.chosen()};
    add_judged(report, run, options);
    return report;
  };
  const Run run =
      run_checkup(options.measure, options.specs, options.burn_seconds, [&](const Run& so_far) {
        outputs.save([&, report = report_on(so_far)](Format format) {
          return report.render(format, &so_far);
        });
      });
  ReferenceRows rows;
  rows.note_devices(run.devices);
  rows.warn_of_unused();

  const health::Report report = report_on(run);
  (run.results.empty() ? outputs.sparing_earlier_results() : outputs).deliver([&](Format format) {
    return report.render(format, &run);
  });
  const std::optional<Exit> interrupted = interruption();
  if (!interrupted || run.complete) return exit_of(report.verdict().outcome());
  print_warning("interrupted. What was measured is judged and kept.");
  return *interrupted;
}

Exit judge_health(const HealthOptions& options) {
  if (options.pulse && !options.burn_seconds) {
    throw UsageError{"--pulse is part of a burn-in. Add its length, as in --burn 30m."};
  }
  // A mistake in one is refused before any work.
  for (const std::string& spec : options.specs) health::parse_expectation(spec);
  return options.stored.empty() ? judge_this_machine(options) : judge_stored_runs(options);
}

}  // namespace

Command health_command() {
  const auto it = std::make_shared<HealthOptions>();
  return {
      .name = "health",
      .summary = "Say whether this machine is healthy, and is what you paid for",
      .example = "health --expect '8 x H100' --expect nvlink",
      .options = joined(
          {{repeated_option("--expect", "SPEC", it->specs,
                            "Such as '8 x H100', pcie=5x16, nvlink or memory=80GB"),
            duration_option("--burn", it->burn_seconds,
                            "Then load all cards with verified work for this long, such as 30m"),
            flag_option("--pulse", it->pulse,
                        "Add power pulses to the burn-in. Many nodes at once could trip a breaker"),
            greedy(repeated_option("--from", "FILE", it->stored,
                                   "Judge results, logs, sheets or folders, and measure nothing")),
            flag_option("--strict", it->strict, "Be inconclusive when any figure cannot be judged"),
            reference_option()},
           it->measure.declare_devices(),
           it->output.declare()}),
      .run = [it] {
        return keeping_metrics_current(it->output, "health", it->measure.host,
                                       [&] { return judge_health(*it); });
      }};
}

}  // namespace gpubench
