

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/setup/host_facts.hpp"
#include "core/error.hpp"
#include "report/read/loader.hpp"
#include "report/render/history/render.hpp"

namespace gpubench {
namespace {

struct HistoryOptions {
  std::vector<std::string> inputs;
  std::optional<double> tolerance;
  bool all = false;
  OutputOptions output{
      .formats = {Format::table, Format::json, Format::csv, Format::html, Format::markdown},
      .names_inputs = true};
};

Exit show_history(const HistoryOptions& options) {
  if (options.inputs.empty()) {
    throw UsageError{"name a folder of results, as in 'gpubench history gpubench-results'."};
  }
  const std::vector<InputFile> files =
      list_inputs(options.inputs, {.enters_subfolders = true, .skips_named_reports = true});
  const Outputs outputs{options.output, describe_host("").name, paths_of(files)};
  RunIndex index;
  index.left_out =
      load_runs(files, Naming::over_time, Keep::for_verdicts, print_warning,
                [&](Run run, const InputFile& file) { index.add(std::move(run), file.path); });

  index.left_out.warn_of_ignored(print_warning);

  const history::Review review = history::review_history(index, options.tolerance.value_or(0.01));
  outputs.deliver([&](Format format) {
    if (format == Format::json) return history::json_of(review);
    if (format == Format::csv) return history::csv_of(review);
    return doc::render(
        history::document_of(review, format, format == Format::table && !options.all), format);
  });
  return Exit::fine;
}

}  // namespace

Command history_command() {
  const auto it = std::make_shared<HistoryOptions>();
  return {.name = "history",
          .summary = "Find steps and slow drifts in months of results, and what changed with them",
          .example = "history gpubench-results -o history.html",
          .options = joined(
              {{repeated_option("results", "FILE_OR_FOLDER", it->inputs,
                                "Results in any order; LABEL=FOLDER takes them for one machine"),
                percentage_option("--tolerance", it->tolerance,
                                  "The least change to report; 1% by default"),
                flag_option("--all", it->all, "Show every row in the terminal")},
               it->output.declare()}),
          .run = [it] { return show_history(*it); }};
}

}  // namespace gpubench
