#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/findings/conclude.hpp"
#include "report/read/loader.hpp"
#include "report/read/merge.hpp"
#include "report/render/csv.hpp"
#include "report/render/prometheus.hpp"
#include "report/render/render.hpp"

namespace gpubench {
namespace {

struct ReportOptions {
  std::vector<std::string> inputs;
  bool all = false;
  OutputOptions output{.formats = run_formats(), .kind = FileKind::result};
};

std::string render_machines(const std::vector<Run>& machines, const std::string& name,
                            Format format, TableContent content) {
  if (format == Format::csv) return render_csv(machines);
  if (format == Format::prometheus) {
    prometheus::Exposition metrics{"run"};
    for (const Run& machine : machines) {
      metrics.add_machine(health::assess(machine), content.every_point);
    }
    return metrics.text();
  }
  if (format != Format::table) return render(merged(machines, name), format, content);
  std::vector<std::string> tables;
  tables.reserve(machines.size());
  for (const Run& machine : machines) tables.push_back(render(machine, format, content));
  return join(tables, "\n");
}

Exit report_files(const ReportOptions& options) {
  if (options.inputs.empty()) throw UsageError{"name a file, as in 'gpubench report result.json'."};
  const std::vector<InputFile> inputs = list_inputs(options.inputs);
  const std::vector<std::string> files = paths_of(inputs);
  std::vector<Run> machines = load_combined(inputs, print_warning);
  for (Run& machine : machines) {
    add_missing_limits(machine);
    draw_findings(machine);
  }
  const std::string name =
      machines.size() == 1 ? machines.front().host.name : inputs.front().name();

  // With several machines, a name with %h is a file for each.
  OutputOptions shared = options.output;
  OutputOptions each{.formats = shared.formats, .kind = shared.kind};
  shared.files.clear();
  for (const std::string& file : options.output.files) {
    (machines.size() > 1 && contains(file, "%h") ? each : shared).files.push_back(file);
  }
  const Outputs outputs{shared, name, files};
  std::vector<Outputs> own_outputs;
  own_outputs.reserve(machines.size());
  for (const Run& machine : machines) {
    own_outputs.emplace_back(each, machine.host.name, files);
  }

  const TableContent content{options.all, options.all, options.all};
  std::vector<std::string> unwritten;
  for (std::size_t i = 0; i < machines.size(); ++i) {
    const auto problems =
        (machines[i].results.empty() ? own_outputs[i].sparing_earlier_results() : own_outputs[i])
            .save([&](Format format) { return render(machines[i], format, content); });
    unwritten.insert(unwritten.end(), problems.begin(), problems.end());
  }
  const bool is_empty =
      std::ranges::all_of(machines, [](const Run& it) { return it.results.empty(); });
  (is_empty ? outputs.sparing_earlier_results() : outputs).deliver([&](Format format) {
    return render_machines(machines, name, format, content);
  });
  if (!unwritten.empty()) throw UsageError{join(unwritten, "\n")};
  if (!each.files.empty()) {
    print_note("Saved " + join(each.files, " and ") + " for " +
               counted(machines.size(), "machine"));
  }
  return Exit::fine;
}

}  // namespace

Command report_command() {
  const auto it = std::make_shared<ReportOptions>();
  return {
      .name = "report",
      .summary = "Explain one machine's saved results or logs, or convert them",
      .example = "report result.json -o result.html",
      .options = joined(
          {{repeated_option("files", "FILE", it->inputs, "FILE, or LABEL=FILE to name the machine"),
            flag_option("--all", it->all, "Show every point and every finding in the table")},
           it->output.declare()}),
      .run = [it] { return report_files(*it); }};
}

}  // namespace gpubench
