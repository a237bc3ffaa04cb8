
#include <fmt/core.h>

#include "core/json/mapping.hpp"
#include "core/result_file.hpp"
#include "report/verdict/gate/baseline.hpp"

namespace gpubench::gate {

void members(json::Of<Recipe> auto& it, auto& member) {
  member("rounds", it.rounds, json::Presence::required);
  member("timeout_seconds", it.timeout_seconds, json::Presence::required);
  member("sample_seconds", it.sampling.sample_seconds, json::Presence::required);
  member("min_samples", it.sampling.min_samples, json::Presence::required);
  member("max_seconds", it.sampling.max_seconds, json::Presence::required);
  member("precision", it.sampling.precision, json::Presence::required);
  member("warm_up_seconds", it.sampling.warm_up_seconds);
  member("energy_seconds", it.sampling.energy_seconds);
  member("minimal_work", it.sampling.minimal_work);
  member("repeats_less", it.repeats_less);
}

void members(json::Of<Baseline> auto& it, auto& member) {
  member("runs", it.runs, json::Presence::required);
  member("machines", it.machines, json::Presence::required);
  member("recipe", it.recipe, json::Presence::required);
}

namespace {

void check_baseline(const Baseline& baseline) {
  json::expect(baseline.runs >= 2, "baseline.runs", "2 or more");
  json::expect(baseline.machines >= 1, "baseline.machines", "1 or more");
  const Recipe& recipe = baseline.recipe;
  json::expect(recipe.rounds >= 1 && recipe.rounds <= 1000, "baseline.recipe.rounds", "1 to 1000");
  json::expect(recipe.sampling.min_samples >= 1, "baseline.recipe.min_samples", "1 or more");
  json::expect(recipe.timeout_seconds > 0, "baseline.recipe.timeout_seconds", "positive");
  json::expect(!baseline.run.results.empty(), "results", "one case or more");
  for (std::size_t i = 0; i < baseline.run.results.size(); ++i) {
    const Result& result = baseline.run.results[i];
    json::expect(result.status == Status::ok, fmt::format("results[{}].status", i), "ok");
    const double set_aside = result.details.number("set_aside").value_or(0);
    json::expect(set_aside >= 0 && set_aside <= baseline.samples() - 2,
                 fmt::format("results[{}].details.set_aside", i),
                 "a count that leaves two figures");
    for (const char* name : {"spread", "round_spread"}) {
      const double spread = result.details.number(name).value_or(-1);
      json::expect(spread >= 0 && spread < 100, fmt::format("results[{}].details.{}", i, name),
                   "a number from 0 to 100");
    }
  }
}

}  // namespace

std::string to_json(const Baseline& baseline) {
  json::Json own{{"version", baseline_format_version}};
  own.update(json::write(baseline));
  json::Json document{{"format", nullptr}, {"version", nullptr}, {"baseline", own}};
  document.update(json::parse(gpubench::to_json(baseline.run)));
  return json::layout(document);
}

std::optional<Baseline> baseline_from_json(std::string_view text) {
  if (!trim(text).starts_with('{')) return std::nullopt;
  const json::Json document = json::parse(text);
  if (!document.contains("baseline")) return std::nullopt;
  Baseline baseline{.run = run_from_json(text)};
  const json::Json& own = document.at("baseline");
  json::expect(own.is_object(), "baseline", "an object");
  int version = 0;
  json::read(own.value("version", json::Json{}), "baseline.version", version);
  if (version > baseline_format_version) {
    throw UsageError{fmt::format(
        "it has baseline version {}, and this gpubench reads up to {}. Use a newer gpubench.",
        version, baseline_format_version)};
  }
  json::read(own, "baseline", baseline);
  check_baseline(baseline);
  return baseline;
}

}  // namespace gpubench::gate
