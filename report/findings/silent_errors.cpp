// What the search for silent errors covered, and cards that disagree with their like.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/trace.hpp"
#include "report/findings/warning.hpp"

namespace gpubench::findings {
namespace {

/// It claims no rate of detection: synthetic tests are known to miss defective cards.
std::optional<Finding> screen_coverage(const Run& run, const DeviceInfo& device) {
  std::map<std::string, std::vector<std::string>, std::greater<>> types_by_units;
  double units = device.compute_units;
  for (const Result& it : run.results) {
    if (it.device != device.id || it.benchmark != bench::compute_screen) continue;
    if (is_failure(it.status)) return std::nullopt;
    if (it.status != Status::ok) continue;
    types_by_units[it.params.text(param::units)].push_back(it.params.text(param::type));
    units = std::min(units, it.details.number("units_seen").value_or(0));
  }
  if (types_by_units.empty()) return std::nullopt;
  std::vector<std::string> parts;
  parts.reserve(types_by_units.size());
  for (const auto& [kind, types] : types_by_units) {
    parts.push_back(fmt::format("{} on the {} units", join(types, ", "), kind));
  }
  const std::string voters =
      units > 0 ? fmt::format("{} of {} multiprocessors", units, device.compute_units)
                : "All blocks";
  return Finding{
      device.id,
      "screened",
      Severity::detail,
      fmt::format("{} agree to the bit on small, middling, large and mixed inputs, in {}. "
                  "A fault that needs other inputs, or more time, would not show.",
                  voters, join(parts, ", and ")),
      {{"units", units}}};
}

std::optional<Finding> failure_of_untried_form(const Result& result) {
  if (result.details.find("untried_failed") == nullptr) return std::nullopt;
  return Finding{
      result.device, "untried_form", Severity::insight,
      fmt::format(
          "{} was skipped: {}. The fault may be gpubench's, so it does not count against the card.",
          describe(result), result.reason.substr(0, result.reason.find_last_not_of(". ") + 1))};
}

/// Burn-ins whose products should have the same bits: cuBLASLt promises that for one version on one
/// architecture with as many multiprocessors.
std::vector<std::vector<const Result*>> like_burn_ins(const Run& run) {
  std::map<std::string, std::vector<const Result*>> by_key;
  for (const Result& it : run.results) {
    if (it.benchmark != bench::stress_burn || column_of(it, "digest").empty()) continue;
    const DeviceInfo& device = run.device(it.device);
    by_key[join(std::vector{device.name, device.runtime, device.driver,
                            std::to_string(device.compute_units), key_of(it.params),
                            it.details.text("rotation")},
                "\n")]
        .push_back(&it);
  }
  return mapped_values(std::move(by_key));
}

/// The first turn in which a card's digest is not that of more than half of the cards.
std::optional<Finding> disagreement(const Result& own, const std::vector<const Result*>& group) {
  const std::span<const double> digests = column_of(own, "digest");
  for (std::size_t turn = 0; turn < digests.size(); ++turn) {
    std::size_t voters = 0;
    std::size_t agreeing = 0;
    for (const Result* other : group) {
      const std::span<const double> its = column_of(*other, "digest");
      if (turn >= its.size()) continue;
      ++voters;
      if (its[turn] == digests[turn]) ++agreeing;
    }
    if (2 * agreeing > voters) continue;
    const std::vector<std::string> rotation = split(own.details.text("rotation"), ';');
    const std::string algorithm{rotation.empty() ? "" : trim(rotation[turn % rotation.size()])};
    const std::string type = algorithm.substr(0, algorithm.find(' '));
    return warning(
        own.device, "cards_disagree",
        fmt::format("In the burn-in, a GEMM in {} gave other bits than on {} of the same model, "
                    "with the same inputs and algorithm.",
                    type, counted(voters - agreeing, "card")),
        2 * agreeing == voters
            ? "One of them miscomputes. Burn each in beside a card that is known to be good."
            : "Trust no work from this card, and replace it.",
        {{"type", type}, {"turn", turn}});
  }
  return std::nullopt;
}

}  // namespace

std::vector<Finding> judge_silent_errors(const Run& run) {
  std::vector<Finding> found;
  const auto add = [&](std::optional<Finding> finding) {
    if (finding) found.push_back(std::move(*finding));
  };
  for (const DeviceInfo& device : run.devices) add(screen_coverage(run, device));
  for (const Result& result : run.results) add(failure_of_untried_form(result));
  for (const auto& group : like_burn_ins(run)) {
    for (const Result* burn : group) add(disagreement(*burn, group));
  }
  return found;
}

}  // namespace gpubench::findings
