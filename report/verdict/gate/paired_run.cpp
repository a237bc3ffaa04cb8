#include "report/verdict/gate/paired_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/matching/model.hpp"

namespace gpubench::gate {
namespace {

/// Containers get a new host name each time, so cards say more where they have identities.
std::string machine_of(const Run& run) {
  std::vector<std::string> cards;
  for (const DeviceInfo& device : run.devices) {
    if (device.uuid.empty() || device.is_cpu()) return run.host.name;
    cards.push_back(device.uuid);
  }
  std::ranges::sort(cards);
  return join(cards, " ");
}

std::string hardware_text(const NamedRun& named) {
  const auto with_backend = [](const DeviceInfo& it) { return it.name + " through " + it.backend; };
  return named.name + " has " + join(map_to_vector(named.run.devices, with_backend), ", ");
}

}  // namespace

PairedRun pair_with_first(const NamedRun& named, const NamedRun& first,
                          std::vector<std::string>& warnings) {
  const Run& run = named.run;
  if (!run.complete) throw UsageError{named.name + " is incomplete, so it cannot be a baseline."};
  for (Result result : run.results) {
    reject_zero_time(result);
    if (!is_failure(result.status)) continue;
    throw UsageError{fmt::format("{} has a failed case, so it cannot be a baseline: {} on {}: {}",
                                 named.name, describe(result), result.device, result.reason)};
  }
  PairedRun paired{named.name, machine_of(run), pair_devices(first.run.devices, run.devices),
                   CaseIndex{run}};
  if (paired.pairs.size() != std::max(first.run.devices.size(), run.devices.size()) ||
      !std::ranges::all_of(paired.pairs,
                           [](const auto& it) { return same_model(it.old, it.now); })) {
    throw UsageError{fmt::format("the runs are from different hardware: {}, and {}.",
                                 hardware_text(first), hardware_text(named))};
  }
  if (std::ranges::any_of(paired.pairs,
                          [](const auto& it) { return it.old.driver != it.now.driver; })) {
    warnings.push_back(
        fmt::format("{} and {} ran on different drivers, whose difference will "
                    "be counted as noise.",
                    first.name, named.name));
  }
  for (const DeviceInfo& device : run.devices) {
    const Conditions& seen = device.conditions;
    if (std::ranges::none_of(seen.xids, is_fault_xid) && seen.ecc_uncorrected <= 0) continue;
    warnings.push_back(
        fmt::format("{} had an Xid or an uncorrected ECC error in {}. The gate fails only on new "
                    "ones, so look into it first.",
                    device.id, named.name));
  }
  if (&named != &first && run.results == first.run.results) {
    warnings.push_back(named.name + " is a copy of " + first.name +
                       ", so the spread is too small.");
  }
  return paired;
}

}  // namespace gpubench::gate
