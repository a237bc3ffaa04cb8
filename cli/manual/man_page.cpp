#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/manual/manual.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

/// Text that roff prints as it is, with dashes and quotes that can be pasted into a shell.
std::string roff(std::string text) {
  text = replace_all(std::move(text), "\\", "\\e");
  text = replace_all(std::move(text), "-", "\\-");
  text = replace_all(std::move(text), "'", "\\(aq");
  return "\\&" + replace_all(std::move(text), "\n", "\n\\&");
}

std::string bold(const std::string& text) { return "\\fB" + roff(text) + "\\fR"; }
std::string italic(const std::string& text) { return "\\fI" + roff(text) + "\\fR"; }

std::string tagged(const std::string& tag, const std::string& text) {
  return fmt::format(".TP\n{}\n{}\n", tag, roff(text));
}

std::string usage_of(const Option& option) {
  if (option.is_positional()) return italic(option.value) + (option.repeatable ? "..." : "");
  const std::string names = bold(join(split(option.names, ','), ", "));
  return option.value.empty() ? names : names + " " + italic(option.value);
}

std::string command_section(const Command& command) {
  std::string synopsis = bold("gpubench " + command.name) + " [" + italic("OPTION") + "...]";
  std::string options;
  for (const Option& option : command.options) {
    if (option.is_positional()) synopsis += " " + usage_of(option);
    const bool repeats = option.repeatable && !option.is_positional();
    options += tagged(usage_of(option), option.help + (repeats ? " (repeatable)" : ""));
  }
  return fmt::format(".SS {}\n{}\n.PP\n{}.\n{}.PP\nExample: {}\n", command.name, synopsis,
                     roff(command.summary), options, bold("gpubench " + command.example));
}

std::string benchmark_entry(const Benchmark& benchmark) {
  std::vector<std::string> parameters;
  for (const Axis& axis : benchmark.all_axes()) {
    parameters.push_back(axis.name + (axis.choices.empty() ? "" : "=" + join(axis.choices, "|")));
  }
  std::string entry = tagged(fmt::format("{} ({})", bold(benchmark.name), name_of(benchmark.unit)),
                             benchmark.summary);
  // A long list of choices may be broken after any of them.
  if (!parameters.empty()) {
    entry += ".br\nParameters: " + replace_all(roff(join(parameters, ", ")), "|", "|\\:") + "\n";
  }
  return entry;
}

std::string exit_statuses() {
  const auto entry = [](Exit exit, const std::string& meaning) {
    return tagged(bold(std::to_string(static_cast<int>(exit))), meaning);
  };
  return entry(Exit::fine, "All is well.") +
         entry(Exit::failed, "The verdict is fail, a case failed, or doctor found a fault.") +
         entry(Exit::bad_usage, "Bad usage, or an input or output file is unusable.") +
         entry(Exit::nothing_measured, "No usable device, or the selection measured nothing.") +
         entry(Exit::inconclusive, "Inconclusive: there is no problem, but evidence is lacking.") +
         entry(Exit::internal_error, "An internal error.") +
         entry(Exit::interrupted, "Interrupted. What was measured is saved, marked incomplete.") +
         entry(Exit::terminated, "The same, after SIGTERM.");
}

std::string environment_variables() {
  return tagged(bold("OCL_ICD_VENDORS"),
                "The OpenCL drivers to use in place of those in /etc/OpenCL/vendors: a folder, an "
                ".icd file or a library.") +
         tagged(bold("CUDA_VISIBLE_DEVICES"), "The cards that CUDA shows.") +
         tagged(bold("GPUBENCH_CUBLASLT"), "The cuBLASLt library to load, in place of a search.") +
         tagged(bold("GPUBENCH_NCCL"), "The NCCL library to load, in place of a search.") +
         tagged(bold("GPUBENCH_REFERENCE"),
                "Files to add to the reference table, separated by colons.");
}

}  // namespace

std::string man_page(std::span<const Command> commands, std::span<const Benchmark> benchmarks) {
  // No date, so that builds repeat. Hyphenation would break up the names of options.
  std::string page = ".TH GPUBENCH 1 \"\" \"gpubench " GPUBENCH_VERSION
                     "\"\n.nh\n.ad l\n"
                     ".SH NAME\ngpubench \\- measure GPUs and FPGAs\n";
  page += fmt::format(".SH SYNOPSIS\n{} {} [{}...]\n.br\n{} [{}] {}\n.br\n{}\n", bold("gpubench"),
                      italic("COMMAND"), italic("ARGUMENT"), bold("gpubench"), italic("COMMAND"),
                      bold("--help"), bold("gpubench --version"));
  page += fmt::format(
      ".SH DESCRIPTION\n{}\nResults go to standard output, and progress and warnings to standard "
      "error.\n",
      roff(program_summary));
  page += ".SH COMMANDS\n";
  for (const Command& command : commands) page += command_section(command);
  page += fmt::format(".SH BENCHMARKS\n{} replaces the values of a parameter.\n", bold("--set"));
  for (const Benchmark& benchmark : benchmarks) page += benchmark_entry(benchmark);
  page += ".SH EXIT STATUS\n" + exit_statuses() + ".SH ENVIRONMENT\n" + environment_variables();
  return page + ".SH SEE ALSO\nThe guides in " + italic("share/doc/gpubench") +
         ", under the same prefix as this page.\n";
}

}  // namespace gpubench
