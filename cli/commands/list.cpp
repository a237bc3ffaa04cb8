#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/setup/selection.hpp"
#include "core/json/mapping.hpp"
#include "core/lists.hpp"
#include "report/render/columns.hpp"
#include "suites/harness/methods.hpp"

namespace gpubench {
namespace {

json::Json axes_json(const std::vector<Axis>& axes) {
  json::Json array = json::Json::array();
  for (const Axis& axis : axes) {
    array.push_back({{"name", axis.name}, {"kind", name_of(axis.kind)}});
    if (!axis.choices.empty()) array.back()["choices"] = axis.choices;
  }
  return array;
}

std::string catalogue_json(const Selected& benchmarks) {
  json::Json array = json::Json::array();
  for (const Benchmark* benchmark : benchmarks) {
    array.push_back({{"name", benchmark->name},
                     {"summary", benchmark->summary},
                     {"unit", name_of(benchmark->unit)},
                     {"better", name_of(benchmark->better)},
                     {"method", newest_method(*benchmark)},
                     {"params", axes_json(benchmark->axes)},
                     {"sweep", axes_json(benchmark->sweep.axes)}});
  }
  return json::layout({{"benchmarks", array}});
}

std::string catalogue_table(const Selected& benchmarks) {
  std::vector<Row> rows{
      {"benchmark", "unit", "what it measures, and the parameters that --set takes"}};
  for (const Benchmark* benchmark : benchmarks) {
    rows.push_back({benchmark->name, name_of(benchmark->unit), benchmark->summary});
    std::vector<std::string> axes = map_to_vector(benchmark->axes, [](const Axis& axis) {
      return axis.name + (axis.choices.empty() ? "" : "=" + join(axis.choices, "|"));
    });
    const std::vector<std::string> swept = map_to_vector(benchmark->sweep.axes, &Axis::name);
    if (!swept.empty()) axes.push_back("sweeps " + join(swept, ", "));
    if (!axes.empty()) rows.push_back({"", "", "  " + join(axes, "  ")});
  }
  return align_columns(rows, "lll");
}

struct ListOptions {
  std::vector<std::string> selection;
  bool json = false;
};

Exit list_benchmarks(ListOptions options) {
  if (options.selection.empty()) options.selection.emplace_back("all");
  const Selected benchmarks = select_benchmarks(options.selection, {});
  print_result(options.json ? catalogue_json(benchmarks) : catalogue_table(benchmarks));
  return Exit::fine;
}

}  // namespace

Command list_command() {
  const auto it = std::make_shared<ListOptions>();
  return {.name = "list",
          .summary = "List the benchmarks, with what each measures and its parameters",
          .example = "list gemm",
          .options = {repeated_option("selection", "SELECTION", it->selection,
                                      "A suite, a benchmark or a glob; all of them by default"),
                      flag_option("--json", it->json, "As JSON")},
          .run = [it] { return list_benchmarks(*it); }};
}

}  // namespace gpubench
