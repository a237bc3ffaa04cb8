#include "report/verdict/gate/environment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/matching/environment.hpp"

namespace gpubench::gate {
namespace {

using Facts = std::vector<EnvironmentFact>;

/// Gives whether the driver or a library is among the differences. A fact that one side does not
/// know is no difference, unless it is interference that the new side met.
bool add_differences(Review& verdict, const std::string& where, const Facts& old,
                     const Facts& now) {
  bool software_changed = false;
  for (const EnvironmentFact& fact : now) {
    const auto before = std::ranges::find(old, fact.name, &EnvironmentFact::name);
    if (fact.name.empty() || fact.value.empty() || before == old.end()) continue;
    const bool is_interference = fact.kind == EnvironmentFact::Kind::interference &&
                                 fact.value != "none" && fact.value != "0";
    if (before->value == fact.value || (before->value.empty() && !is_interference)) continue;
    software_changed = software_changed || fact.kind <= EnvironmentFact::Kind::library;
    const auto same = std::ranges::find_if(verdict.differences, [&](const Difference& it) {
      return it.what == fact.name && it.before == before->value && it.after == fact.value;
    });
    if (same == verdict.differences.end()) {
      verdict.differences.push_back({where, fact.name, before->value, fact.value});
    } else {
      same->where += ", " + where;
    }
  }
  return software_changed;
}

std::string title_of(const DeviceInfo& device) { return device.id + " (" + device.name + ")"; }

void add_faults(Review& verdict, const DeviceInfo& device, const DeviceInfo& before) {
  for (const std::int64_t xid : device.conditions.xids) {
    if (std::ranges::count(before.conditions.xids, xid) > 0) continue;
    const std::string raised = fmt::format("{} raised Xid {}", title_of(device), xid);
    if (is_fault_xid(xid)) {
      verdict.add_problem("xid_errors", raised + ". The kernel log (dmesg) has more.");
    } else {
      verdict.add_note(raised + ", which is a program's own bug, and no fault of the card.");
    }
  }
  // The count starts again with each driver.
  const std::int64_t known =
      before.driver == device.driver ? before.conditions.ecc_uncorrected.value_or(0) : 0;
  const std::int64_t fresh = device.conditions.ecc_uncorrected.value_or(0) - known;
  if (fresh > 0) {
    verdict.add_problem("ecc_errors", fmt::format("{} has {}.", title_of(device),
                                                  counted(fresh, "new uncorrected ECC error")));
  }
}

void check_expected(Review& verdict, const std::vector<DevicePair>& pairs,
                    const std::string& expected) {
  std::vector<std::string> loaded;
  for (const DevicePair& pair : pairs) {
    const DeviceInfo& device = pair.now;
    if (is_version_of(expected, device.driver)) return;
    loaded.push_back(device.id + " has " +
                     (device.driver.empty() ? "an unknown one" : device.driver) +
                     (device.driver_library.empty() ? "" : " from " + device.driver_library));
  }
  verdict.add_problem("unexpected",
                      fmt::format("Driver {} was expected, but {}.", expected,
                                  loaded.empty() ? "no device is judged" : join(loaded, ", ")));
}

}  // namespace

std::string other_model_text(const DevicePair& pair) {
  const auto with_memory = [](const DeviceInfo& it) {
    return it.name + (it.memory_bytes > 0 ? ", " + format_bytes(it.memory_bytes) : "");
  };
  return fmt::format(
      "{} is another model ({}) than before ({}), so its figures say nothing of the driver.",
      pair.now.id, with_memory(pair.now), with_memory(pair.old));
}

Review judge_environment(const Run& old, const Run& now, const std::vector<DevicePair>& pairs,
                         const std::vector<std::string>& expected_drivers) {
  Review verdict;
  verdict.host = now.host.name;
  verdict.time = now.time;
  verdict.complete = now.complete;
  verdict.devices = now.devices;
  for (const std::string& expected : expected_drivers) check_expected(verdict, pairs, expected);
  for (const DeviceInfo& device : old.devices) {
    if (pair_of(pairs, device.id) == nullptr) {
      verdict.add_problem("lost", title_of(device) + " is missing.");
    }
  }
  for (const DeviceInfo& device : now.devices) {
    const auto pair =
        std::ranges::find(pairs, device.id, [](const DevicePair& it) { return it.now.id; });
    add_faults(verdict, device, pair == pairs.end() ? DeviceInfo{} : pair->old);
    if (pair == pairs.end()) verdict.add_note(title_of(device) + " is new, and not judged.");
  }
  for (const DevicePair& pair : pairs) {
    const DeviceInfo& before = pair.old;
    const DeviceInfo& after = pair.now;
    const bool changed =
        add_differences(verdict, after.id, device_facts(before), device_facts(after));
    verdict.driver_changed = changed || verdict.driver_changed.value_or(false);
    if (pair.matched_by == MatchedBy::elimination && !pair.is_other_model()) {
      verdict.add_note(
          fmt::format("{} is taken to be {} under a new name, since no other {} matches either.",
                      title_of(after), before.name, kind_text(after)));
    }
  }
  add_differences(verdict, "machine", machine_facts(old), machine_facts(now));
  return verdict;
}

}  // namespace gpubench::gate
