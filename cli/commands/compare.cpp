#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/reference_files.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/setup/models.hpp"
#include "cli/setup/selection.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/findings/conclude.hpp"
#include "report/read/loader.hpp"
#include "report/render/compare/render.hpp"
#include "report/verdict/compare/lineup.hpp"
#include "report/verdict/compare/offers.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench {
namespace {

struct CompareOptions {
  std::vector<std::string> inputs;
  std::vector<std::string> prices;
  std::optional<compare::Workload> workload;
  std::optional<std::string> model;
  std::vector<std::string> settings;
  bool all = false;
  OutputOptions output{compare::comparison_formats()};
};

/// `files` gets those that were read.
std::vector<Run> read_compared_machines(const std::vector<std::string>& arguments,
                                        std::vector<std::string>& files) {
  std::vector<Run> runs;
  std::vector<std::string> origins;
  for (const std::string& argument : arguments) {
    const InputFile input = InputFile::from_argument(argument);
    if (input.path.starts_with(compare::offer_prefix)) {
      runs.push_back(compare::offer_of(input.path.substr(compare::offer_prefix.size()),
                                       input.label.empty() ? input.path : input.label));
      origins.push_back(runs.back().host.name);
      continue;
    }
    load_every_run(list_inputs({&argument, 1}), Naming::by_file, Keep::everything, print_warning,
                   [&](Run run, const InputFile& file) {
                     draw_findings(runs.emplace_back(std::move(run)));
                     origins.push_back(std::filesystem::path{file.path}.stem().string());
                     files.push_back(file.path);
                   });
  }
  compare::label_machines(runs, origins);
  return runs;
}

compare::Price parse_price_option(const std::string& typed, std::span<const Run> runs) {
  const std::size_t equals = typed.rfind('=');
  const double amount =
      equals == std::string::npos ? 0 : parse_number(typed.substr(equals + 1)).value_or(0);
  if (amount < 1e-9 || amount > 1e15) {
    throw UsageError{printable(
        "--price takes a label and a number above zero, as in LABEL=2.49, not '" + typed +
        "'. The labels are: " + join(compare::price_labels(compare::line_up(runs)), ", ") + ".")};
  }
  // An offer may be priced by what follows its prefix.
  const auto is_label = [&](const std::string& name) {
    return std::ranges::any_of(runs, [&](const Run& run) { return run.host.name == name; });
  };
  const std::string label = typed.substr(0, equals);
  const std::string offer = std::string{compare::offer_prefix} + label;
  return {!is_label(label) && is_label(offer) ? offer : label, amount};
}

Option workload_option(std::optional<compare::Workload>& workload) {
  const std::vector<std::string> names = all_names<compare::Workload>();
  return {.names = "--for",
          .value = "WORK",
          .help = "Weigh the key figures for: " + join(names, ", "),
          .choices = names,
          .take = [&workload, names](const std::string& typed) {
            workload = from_name<compare::Workload>(lower_case(typed));
            if (!workload) {
              throw UsageError{"--for does not know " + excerpt(typed) + ". " +
                               suggestion(typed, names)};
            }
          }};
}

std::optional<compare::ServedModel> served_model(const CompareOptions& options) {
  if (!options.model) {
    if (options.settings.empty()) return std::nullopt;
    throw UsageError{"--set describes the load on a model, and so needs --model."};
  }
  const ModelConfig config = model_named(*options.model);
  // A server holds several sequences at once: with one, a token would cost far more than it need.
  Fields setting =
      Fields{{param::sequence, 2048}}
          .with(config.sizes)
          .with({{param::batch, 16}, {param::type, config.weight_type.value_or(NumberType::bf16)}});
  const TypedSettings typed = split_settings(options.settings);
  for (const auto& [name, words] : typed) {
    if ((name != param::batch && name != param::sequence && name != param::type) ||
        words.size() != 1) {
      throw UsageError{"here --set takes one value for each of batch, sequence and type, not " +
                       excerpt(name + "=" + join(words, ",")) + "."};
    }
  }
  for (const auto& [name, values] :
       parse_settings(typed, {&benchmark_named(bench::gemm_transformer)})) {
    setting.set(name, values.front());
  }
  const std::optional<findings::Workload> work = findings::Workload::from(setting);
  if (!work) throw UsageError{fault_in_model(setting)};

  compare::ServedModel model{setting.text(param::model), *work};
  if (model.name.empty()) model.name = lower_case(*options.model);
  if (config.has_encoder) {
    model.remarks.emplace_back(
        "Only the language model counts, without its image or audio encoder.");
  }
  if (config.is_quantised && !typed.contains(param::type)) {
    model.remarks.push_back(
        fmt::format("The file describes quantised weights{}, and all layers are sized as {}.",
                    config.weight_type ? "" : " of an unknown width", name_of(work->type)));
  }
  return model;
}

Exit compare_files(const CompareOptions& options) {
  if (options.inputs.empty()) {
    throw UsageError{"name the files, as in 'gpubench compare a.json b.json'."};
  }
  const std::optional<compare::ServedModel> model = served_model(options);
  std::vector<std::string> files;
  if (options.model) files.push_back(model_file(*options.model).string());
  const std::vector<Run> runs = read_compared_machines(options.inputs, files);
  const Outputs outputs{options.output, describe_host("").name, files};
  ReferenceRows rows;
  for (const Run& run : runs) rows.note_devices(run.devices);
  rows.warn_of_unused();
  std::vector<compare::Price> prices;
  prices.reserve(options.prices.size());
  for (const std::string& typed : options.prices) prices.push_back(parse_price_option(typed, runs));
  const compare::Comparison comparison =
      compare::compare_runs(runs, prices, options.workload, model);
  outputs.deliver(
      [&](Format format) { return compare::render_comparison(comparison, format, options.all); });
  return Exit::fine;
}

}  // namespace

Command compare_command() {
  const auto it = std::make_shared<CompareOptions>();
  return {
      .name = "compare",
      .summary = "Say which machine or offer is faster, and gives more for the money",
      .example = "compare a=a.json 'b=reference:8 x H200' --price a=20 --price b=29 --for training",
      .options = joined(
          {{repeated_option("files", "FILE", it->inputs,
                            "FILE, LABEL=FILE, or an offer such as 'reference:8 x H200'"),
            repeated_option("--price", "LABEL=NUMBER", it->prices,
                            "What a machine costs, in any one unit. With --model, for an hour"),
            {.names = "--model",
             .value = "NAME|PATH",
             .help = "Say which serves this model best: a preset, or a config.json",
             .take = [it](const std::string& typed) { it->model = typed; }},
            repeated_option(
                "--set", "KEY=VALUE", it->settings,
                "The model's batch (16), sequence (2048) or type (its file's, or bf16)"),
            workload_option(it->workload),
            flag_option("--all", it->all, "Show every case in the terminal"),
            reference_option()},
           it->output.declare()}),
      .run = [it] { return compare_files(*it); }};
}

}  // namespace gpubench
