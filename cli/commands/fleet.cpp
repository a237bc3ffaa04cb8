#include <fmt/core.h>

#include <utility>

#include <algorithm>
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/fleet_expectations.hpp"
#include "cli/outputs.hpp"
#include "cli/reference_files.hpp"
#include "cli/setup/host_facts.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/files.hpp"
#include "report/read/loader.hpp"
#include "report/render/fleet/render.hpp"
#include "report/render/render.hpp"

namespace gpubench {
namespace {

struct FleetOptions {
  std::vector<std::string> inputs;
  std::vector<std::string> against;
  std::vector<std::string> drivers;
  std::vector<std::string> expected;
  std::optional<double> tolerance;
  bool strict = false;
  bool all = false;
  OutputOptions output{.formats = {Format::table, Format::json, Format::csv, Format::html,
                                   Format::markdown, Format::junit, Format::gbench},
                       .names_inputs = true};
};

/// In the order of their paths, so that the order of the arguments plays no part.
std::vector<InputFile> list_fleet_files(const std::vector<std::string>& arguments) {
  std::vector<InputFile> files =
      list_inputs(arguments, {.skips_named_reports = true, .warn = print_warning});
  std::ranges::stable_sort(files, {}, &InputFile::path);
  return files;
}

/// Outside Slurm a node may report its full name, where the list has its short one.
std::string fleet_host_name(const std::string& name, const fleet::Hosts& expected) {
  const std::string short_name = name.substr(0, name.find('.'));
  return !expected.contains(name) && expected.contains(short_name) ? short_name : name;
}

fleet::Census take_fleet_census(const std::vector<InputFile>& files, const fleet::Hosts& expected) {
  fleet::Census census;
  LeftOut left_out = load_runs(files, Naming::by_file, Keep::for_verdicts, print_warning,
                               [&](Run run, const InputFile& file) {
                                 run.host.name = fleet_host_name(run.host.name, expected);
                                 census.add(std::move(run), file.path);
                               });
  std::ranges::move(census.index.left_out.unreadable, std::back_inserter(left_out.unreadable));
  census.index.left_out = std::move(left_out);
  census.trace_silent_pairs(expected);
  return census;
}

std::string render_fleet(const fleet::Review& review, Format format, bool all) {
  switch (format) {
    case Format::json: return fleet::json_of(review);
    case Format::csv: return fleet::csv_of(review);
    case Format::junit: return fleet::junit_of(review);
    default:
      return doc::render(fleet::document_of(review, format == Format::table && !all, format),
                         format);
  }
}

Exit judge_fleet(const FleetOptions& options) {
  if (options.inputs.empty()) {
    throw UsageError{"name a folder of results, as in 'gpubench fleet results'."};
  }
  if (std::ranges::count(options.drivers, "") > 0) throw UsageError{"--expect-driver is empty."};
  fleet::ReviewOptions asked{.drivers = options.drivers, .strict = options.strict};
  for (const std::string& argument : options.expected) add_fleet_expectation(argument, asked);
  if (options.tolerance) {
    (options.against.empty() ? asked.pair_tolerance : asked.tolerance) = *options.tolerance;
  }
  const std::vector<InputFile> files = list_fleet_files(options.inputs);
  const std::vector<InputFile> old_files = list_fleet_files(options.against);
  std::vector<std::string> inputs = paths_of(files);
  std::ranges::copy(paths_of(old_files), std::back_inserter(inputs));
  const Outputs outputs{options.output, describe_host("").name, inputs};

  const fleet::Census census = take_fleet_census(files, asked.expected);
  if (options.tolerance && options.against.empty() && census.pair_logs.empty()) {
    throw UsageError{"--tolerance is the loss that --against allows. Add --against OLD."};
  }
  std::optional<fleet::Census> before;
  if (!options.against.empty()) {
    asked.before = &before.emplace(take_fleet_census(old_files, asked.expected));
  }
  ReferenceRows rows;
  for (const IndexedRun& run : census.index.runs) rows.note_devices(run.devices());
  rows.warn_of_unused();

  const fleet::Review review = fleet::review_fleet(census, asked);
  outputs.deliver([&](Format format) { return render_fleet(review, format, options.all); });
  return exit_of(review.outcome());
}

}  // namespace

Command fleet_command() {
  const auto it = std::make_shared<FleetOptions>();
  return {
      .name = "fleet",
      .summary = "Find a cluster's bad nodes and links, or what a driver roll-out cost",
      .example = "fleet results --expect 'node[01-64]' -o fleet.html",
      .options = joined(
          {{repeated_option("results", "FILE_OR_FOLDER", it->inputs,
                            "A result for each node, or nccl-tests logs of pairs of nodes"),
            repeated_option(
                "--expect", "HOSTS", it->expected,
                "Nodes that must report: node[01-16,20] or a file; or network=25Gbit/s"),
            repeated_option("--against", "FILE_OR_FOLDER", it->against,
                            "Earlier results of the same nodes; judges what changed since"),
            repeated_option("--expect-driver", "VERSION", it->drivers,
                            "Fail each node that has another driver"),
            percentage_option("--tolerance", it->tolerance,
                              "The loss allowed with --against (2%), or for a pair of nodes (10%)"),
            flag_option("--strict", it->strict, "Be inconclusive when anything cannot be judged"),
            reference_option(), flag_option("--all", it->all, "Show every row in the terminal")},
           it->output.declare()}),
      .run = [it] { return judge_fleet(*it); }};
}

}  // namespace gpubench
