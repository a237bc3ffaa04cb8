#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/setup/device_selection.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/setup/plan.hpp"
#include "cli/supervision/interruption.hpp"
#include "cli/supervision/supervisor.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/findings/conclude.hpp"
#include "report/render/render.hpp"

namespace gpubench {
namespace {

struct RunOptions {
  MeasureOptions measure;
  std::vector<std::string> required;
  std::optional<double> budget_seconds;
  bool all = false;
  OutputOptions output{.formats = run_formats(), .kind = FileKind::result};
};

void check_required_patterns(const std::vector<std::string>& patterns, const Run& planned) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(planned.results,
                             [&](const Result& it) { return names_case(pattern, it); })) {
      throw UsageError{
          fmt::format("--require {} matches no case of this selection on these devices.", pattern)};
    }
  }
}

Run concluded(Run run, const std::vector<std::string>& required) {
  for (Result& result : run.results) {
    const auto names_it = [&](const std::string& pattern) { return names_case(pattern, result); };
    if (result.status == Status::skipped && std::ranges::any_of(required, names_it)) {
      result.reject(Status::error, "required, but skipped: " + result.reason);
    }
  }
  apply_limits(run);
  draw_findings(run);
  return run;
}

/// Results are never replaced with none. A failure is a result.
Outputs outputs_for(const Run& run, const Outputs& outputs) {
  const auto is_skipped = [](const Result& it) { return it.status == Status::skipped; };
  return std::ranges::all_of(run.results, is_skipped) ? outputs.sparing_earlier_files() : outputs;
}

Exit exit_for(const Run& run, const DeviceSelection& selection) {
  if (const std::optional<Exit> interrupted = interruption(); interrupted && !run.complete) {
    print_warning(run.results.empty()
                      ? "interrupted."
                      : "interrupted. What was measured is kept, and marked as incomplete.");
    return *interrupted;
  }
  const auto failures = std::ranges::count_if(run.results, is_failure, &Result::status);
  if (failures > 0) {
    print_error(fmt::format("{} of {} cases failed.", failures, run.results.size()));
    return Exit::failed;
  }
  require_cases(run, selection);
  return Exit::fine;
}

Exit run_benchmarks(RunOptions options) {
  const MeasureOptions& measure = options.measure;
  const RunConfig config = read_config(measure);
  const Host host = describe_host(measure.host);
  if (options.output.files.empty()) {
    const std::string stem = fresh_result_stem(host.name);
    options.output.files = {stem + ".json", stem + ".html"};
  }
  const Outputs outputs{options.output, host.name, measure.input_files()};

  const DeviceSelection selection = select_devices(measure, config.profile);
  Run planned = plan_run(config, host, selection);
  planned.budget_seconds = options.budget_seconds;
  check_required_patterns(options.required, planned);
  warn_before_measuring(selection, planned);

  const Ladders ladders =
      config.coverage.settings.contains(param::bytes) ? Ladders::as_planned : Ladders::refined;
  // A file that cannot be written now is tried again at the end, and reported then. Metrics wait
  // for the end, since the verdict of half a run would clear an alert.
  const auto save_so_far = [&](Run partial) {
    const Run so_far = concluded(std::move(partial), options.required);
    outputs_for(so_far, outputs).without(Format::prometheus).save([&](Format format) {
      return render(so_far, format);
    });
  };
  const Run run =
      concluded(supervise(planned, selection.devices, config.profile, save_so_far, "", ladders),
                options.required);

  // What was asked for by name is all of interest.
  const TableContent content{
      .every_point = options.all || !measure.settings.empty() || !measure.shapes.empty(),
      .every_finding = options.all || std::ranges::count(measure.selection, "all") == 0,
      .every_card = options.all};
  outputs_for(run, outputs).deliver([&](Format format) { return render(run, format, content); });
  return exit_for(run, selection);
}

}  // namespace

Command run_command() {
  const auto it = std::make_shared<RunOptions>();
  return {.name = "run",
          .summary = "Benchmark the devices, and explain what limits them",
          .example = "run transfer gemm.square --profile quick -o result.json",
          .options = joined(
              {it->measure.declare_cases(),
               it->measure.declare_devices(),
               {repeated_option("--require", "PATTERN", it->required,
                                "Fail when a case with this name or parameter is skipped"),
                duration_option("--budget", it->budget_seconds,
                                "Measure headlines first, and stop at this time"),
                flag_option("--all", it->all, "Show every point and every finding in the table")},
               it->output.declare()}),
          .run = [it] {
            return keeping_metrics_current(it->output, "run", it->measure.host,
                                           [&] { return run_benchmarks(*it); });
          }};
}

}  // namespace gpubench
