#include "report/read/typed_cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/read/lines.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/typed_cells.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/planning.hpp"

namespace gpubench {
namespace {

/// Null for one of the user's own. A name that is nearly one of ours is taken for a mistake.
const Benchmark* typed_benchmark(const std::string& typed) {
  if (const Benchmark* found = find_benchmark(lower_case(typed))) return found;
  const std::vector<std::string> names = map_to_vector(catalogue(), &Benchmark::name);
  const std::string start = typed.substr(0, 100);
  const bool is_mistake =
      !is_own_benchmark(lower_case(typed)) || near_match(start, names) != nullptr;
  if (typed.starts_with("own/") || !is_mistake) return nullptr;
  throw UsageError{fmt::format("{} is no benchmark. {}\nIf it is one of your own, write {}.",
                               excerpt(typed), suggestion(start, names), excerpt("own/" + typed))};
}

/// Its unit says which way is better, but that of a ratio or a count does not.
Result own_sheet_case(const TypedCase& typed) {
  if (!typed.words.empty()) throw UsageError{excerpt(typed.words.front()) + " must be KEY=VALUE."};
  Result result{.benchmark = typed.benchmark, .unit = typed.unit, .better = Better::higher};
  if (typed.unit == Unit::nanoseconds || typed.unit == Unit::cycles) result.better = Better::lower;
  if (typed.unit == Unit::ratio || typed.unit == Unit::count) result.better = Better::neither;
  for (const auto& [name, value] : typed.params) {
    result.params.set(imports::own_param_name(name), imports::exported_value(value.text()));
  }
  return result;
}

Value typed_axis_value(const Axis& axis, const std::string& text) {
  if (axis.kind == AxisKind::device || axis.kind == AxisKind::text) return text;
  if (axis.kind == AxisKind::choice) {
    const std::string word = lower_case(text);
    // Data sheets quote types and libraries that gpubench does not run.
    if (allows(axis, word) || axis.name == "type" || axis.name == "impl") return word;
    throw UsageError{
        fmt::format("{} is no {}. {}", excerpt(text), axis.name, suggestion(word, axis.choices))};
  }
  const bool is_size = axis.kind == AxisKind::bytes;
  const std::optional<std::int64_t> whole =
      is_size ? parse_bytes(text) : imports::parse_whole(text);
  if (whole && allows(axis, *whole)) return *whole;
  throw UsageError{fmt::format(
      "{} must be {}, and is {}", axis.name,
      is_size ? "a size such as 256MiB" : "a whole number within its range", excerpt(text))};
}

/// The parameter that a value with no name belongs to. A bare number may be a figure's last digits.
std::string owner_of_typed_word(const std::vector<Axis>& axes, const std::string& word) {
  for (const Axis& axis : axes) {
    if (axis.kind == AxisKind::choice && allows(axis, lower_case(word))) return axis.name;
    if (axis.kind == AxisKind::bytes && parse_bytes(word) && !parse_number(word)) return axis.name;
  }
  throw UsageError{excerpt(word) + " must be KEY=VALUE. 'gpubench list' shows the keys."};
}

Fields typed_params(const Benchmark& benchmark, const TypedCase& typed) {
  const std::vector<Axis> axes = benchmark.all_axes();
  Fields given = typed.params;
  for (const std::string& word : typed.words) given.set(owner_of_typed_word(axes, word), word);
  const std::vector<std::string> names = map_to_vector(axes, &Axis::name);

  Fields params;
  for (const auto& [name, value] : given) {
    const auto axis = std::ranges::find(axes, name, &Axis::name);
    if (axis != axes.end()) {
      params.set(name, typed_axis_value(*axis, value.text()));
    } else if (near_match(name, names) != nullptr) {
      throw UsageError{fmt::format("{} has no parameter {}. {}", benchmark.name, excerpt(name),
                                   suggestion(name, names))};
    } else {
      params.set(name, value);  // Such as sparsity=2:4, which keeps the figure apart from ours.
    }
  }
  return params;
}

std::optional<Value> usual_axis_value(const Axis& axis, const Fields& setting) {
  static const Host host;
  static const std::vector<DeviceInfo> cards{
      {.id = "other", .kind = DeviceKind::gpu, .memory_bytes = 80 * GiB}};
  if (axis.name == "impl") return "unstated";
  if (!axis.defaults) return axis.choices.front();
  const Values values = axis.defaults({host, cards.front(), cards, setting});
  return values.empty() ? std::nullopt : std::optional{values.front()};
}

}  // namespace

Result catalogue_case(const TypedCase& typed) {
  const Benchmark* known = typed_benchmark(typed.benchmark);
  if (known == nullptr) return own_sheet_case(typed);
  const Benchmark& benchmark = *known;
  const Fields given = typed_params(benchmark, typed);
  Result result{.benchmark = benchmark.name, .better = benchmark.better};
  for (const Axis& axis : benchmark.axes) {
    if (const Value* value = given.find(axis.name)) {
      result.params.set(axis.name, *value);
    } else if (axis.name == "type") {
      const std::string integer = allows(axis, "int8") ? "int8" : "int32";
      const std::string type =
          typed.unit == Unit::gigaops && allows(axis, integer) ? integer : "fp32";
      result.params.set(param::type, type);
      result.caveat = "The sheet names no type, so " + type + " is assumed.";
    } else if (axis.name == param::ranks) {
      const int ranks = std::max(typed.cards, 2);
      result.params.set(param::ranks, ranks);
      result.caveat = fmt::format("The sheet gives no ranks, so {} are assumed.", ranks);
    } else if (const std::optional<Value> usual = usual_axis_value(axis, result.params)) {
      result.params.set(axis.name, *usual);
    }
  }
  for (const Axis& axis : benchmark.sweep.axes) result.sweep.push_back(axis.name);
  // As with --set, one side alone gives a square product.
  if (const Value* side = given.find(param::n); side != nullptr && result.sweep.size() == 3) {
    for (const std::string& axis : result.sweep) result.params.set(axis, *side);
  }
  result.params = result.params.with(given);
  result.unit = benchmark.unit_of(result.params);
  return result;
}

}  // namespace gpubench
