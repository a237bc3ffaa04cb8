#include "report/verdict/gate/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/case_names.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/matching/score.hpp"
#include "report/verdict/gate/judge.hpp"

namespace gpubench::gate {
namespace {

bool has_large_loss(const JudgedCase& judged) {
  const double change = judged.change().value_or(judged.across_methods.value_or(0));
  if (judged.subject.better == Better::neither) return false;
  return speed_lost(change, judged.subject.better) >= gross_share;
}

/// Adds one gap for all the undecided cases of a kind.
void add_undecided(Review& review, const char* id, const char* what,
                   bool (*is_of_kind)(const JudgedCase&)) {
  const auto counts = [&](const JudgedCase& it) { return it.is_undecided() && is_of_kind(it); };
  const auto first = std::ranges::find_if(review.cases, counts);
  if (first == review.cases.end()) return;
  const auto others = std::ranges::count_if(review.cases, counts) - 1;
  review.gaps.push_back(
      {id, fmt::format("{}, in {} on {}{}", what, describe(first->subject), first->subject.device,
                       others > 0 ? " and " + counted(others, "other case") : "")});
}

/// A case is judged once it has been held against the old side, even if only a large loss could
/// show.
void require_every_device(Review& review) {
  const bool has_accelerator =
      std::ranges::any_of(review.devices, &DeviceInfo::is_real_accelerator);
  Problem gap{.id = "card_not_judged", .seen = "no figure could be compared"};
  for (const DeviceInfo& device : review.devices) {
    const auto is_its_figure = [&](const JudgedCase& it) {
      return involves(it.subject, device) && (it.catchable || !it.waiver.empty());
    };
    if (has_accelerator && !device.is_real_accelerator()) continue;
    if (std::ranges::none_of(review.cases, is_its_figure)) gap.devices.push_back(device.id);
  }
  if (!gap.devices.empty()) review.gaps.push_back(std::move(gap));
}

}  // namespace

bool involves(const Result& result, const DeviceInfo& device) {
  return result.device == device.id || result.params.text(param::peer) == device.id ||
         is_collective(result);
}

void account_for_evidence(Review& review) {
  if (!review.complete) review.gaps.push_back({"incomplete", "the run is incomplete"});
  add_undecided(review, "busy_host", "the host was too busy to judge",
                [](const JudgedCase& it) { return it.host_in_the_way; });
  add_undecided(review, "undecided_loss", "a loss of a quarter or more stays undecided",
                [](const JudgedCase& it) { return has_large_loss(it) && !it.host_in_the_way; });
  add_undecided(review, "unconfirmed", "a slowdown can be neither confirmed nor cleared",
                [](const JudgedCase& it) {
                  return it.unsettled && !has_large_loss(it) && !it.host_in_the_way;
                });
  require_every_device(review);

  for (const JudgedCase& it : review.cases) review.could_see(it.catchable);
}

void require_every_case(Review& review) {
  if (!review.gaps.empty()) return;
  add_undecided(review, "strict", "a loss cannot be ruled out",
                [](const JudgedCase&) { return true; });
}

}  // namespace gpubench::gate
