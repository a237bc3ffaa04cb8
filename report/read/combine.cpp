#include "report/read/combine.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/case_names.hpp"
#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/result_file.hpp"
#include "report/matching/cases.hpp"
#include "report/read/merge.hpp"

namespace gpubench::imports {
namespace {

/// A healthy card repeats a rate within a few per cent, and a latency far less well. A wrong NUMA
/// node or a narrower link costs more than either allowance.
constexpr double rate_allowance = 1.1;
constexpr double time_allowance = 1.5;

bool differ(const std::string& a, const std::string& b) {
  return !a.empty() && !b.empty() && a != b;
}

bool may_be_one(const DeviceInfo& a, const DeviceInfo& b) {
  if (a.backend != b.backend || a.kind != b.kind || differ(a.pci, b.pci)) return false;
  return (!a.pci.empty() && a.pci == b.pci) || a.name == b.name || a.name == unnamed_device ||
         b.name == unnamed_device;
}

void fill_in(DeviceInfo& known, const DeviceInfo& more) {
  const auto fill = [&](auto... members) {
    ((known.*members = known.*members == DeviceInfo{}.*members ? more.*members : known.*members),
     ...);
  };
  if (known.name == unnamed_device) known.name = more.name;
  fill(&DeviceInfo::driver, &DeviceInfo::architecture, &DeviceInfo::pci, &DeviceInfo::memory_bytes,
       &DeviceInfo::memory_bus_bits, &DeviceInfo::memory_clock_mhz, &DeviceInfo::compute_units,
       &DeviceInfo::clock_mhz, &DeviceInfo::collective_library, &DeviceInfo::lacks_multicast);
}

/// NCCL's settings for the collectives of another tool's run. Nothing when it has no collective.
std::optional<std::string> nccl_settings_of(const Run& run) {
  for (const Result& result : run.results) {
    if (result.method > 0 || !is_collective(result)) continue;
    const auto& library = run.device(result.device).collective_library;
    return library ? library->settings_text() : "";
  }
  return std::nullopt;
}

bool agree(const Result& earlier, const Result& later) {
  // Our own runs have their own rounds, and `check` and `history` are there to set them together.
  if (earlier.method > 0 || earlier.details != later.details) return earlier == later;
  if (is_failure(earlier.status) || is_failure(later.status)) return earlier.status == later.status;
  if (!earlier.headline && !later.headline) return true;
  if (!earlier.value || !later.value) return earlier.status == later.status;
  const auto [least, most] = std::minmax(*earlier.value, *later.value);
  return most <= least * (earlier.better == Better::lower ? time_allowance : rate_allowance);
}

void add_round(Result& earlier, const Result& later) {
  if (earlier.method > 0 || !later.value) return;
  if (!earlier.value) {
    earlier = later;
    return;
  }
  if (earlier.rounds.empty()) earlier.rounds = {{*earlier.value}};
  earlier.rounds.push_back({*later.value});
}

/// The parts that have been joined so far.
class CombinedRun {
 public:
  explicit CombinedRun(PartialRun first) : run_{std::move(first.run)} {
    for (std::size_t i = 0; i < run_.results.size(); ++i) {
      cases_.try_emplace(sourced_key(run_.results[i]), i, first.command);
    }
  }

  /// Says whether it joined.
  bool join(const PartialRun& part) {
    // The settings decide what is normal, and a device has only one set of them.
    const std::optional<std::string> ours = nccl_settings_of(run_);
    const std::optional<std::string> theirs = nccl_settings_of(part.run);
    if (ours && theirs && ours != theirs) return false;

    std::vector<DeviceInfo> devices = run_.devices;
    std::map<std::string, std::string> ids;
    for (const DeviceInfo& device : part.run.devices) ids[device.id] = place(device, devices, ids);
    if (devices.size() > max_devices) return false;

    std::vector<Result> results;
    for (Result result : part.run.results) {
      const std::string& driver = part.run.device(result.device).driver;
      result.device = ids.at(result.device);
      if (const auto peer = ids.find(result.params.text(param::peer)); peer != ids.end()) {
        result.params.set(param::peer, peer->second);
      }
      if (conflicts(result, part.command, driver)) return false;
      results.push_back(std::move(result));
    }

    run_.devices = std::move(devices);
    for (Result& result : results) add(std::move(result), part.command);
    for (const Finding& finding : part.run.findings) {
      if (ids.contains(finding.device)) {
        run_.findings.emplace_back(finding).device = ids.at(finding.device);
      }
    }
    add_recorded(run_, part.run,
                 [&](const std::string& id) { return ids.contains(id) ? ids.at(id) : id; });
    if (run_.topology == Topology{}) run_.topology = part.run.topology;
    run_.unmapped += part.run.unmapped;
    run_.complete = run_.complete && part.run.complete;
    return true;
  }

  Run finish() && {
    for (Result& result : run_.results) {
      if (result.method > 0) continue;
      result.headline = result.headline && is_failure(result.status);
      if (!result.rounds.empty()) result.estimate();
    }
    for (Result* result : headline_candidates(run_)) {
      if (result->method == 0) result->headline = true;
    }
    return std::move(run_);
  }

 private:
  /// Gives the device's id among `devices`, to which it is added if it is none of them.
  static std::string place(DeviceInfo device, std::vector<DeviceInfo>& devices,
                           const std::map<std::string, std::string>& placed) {
    auto same = std::ranges::find_if(devices, [&](const DeviceInfo& it) {
      return !device.pci.empty() && it.pci == device.pci && may_be_one(it, device);
    });
    if (same == devices.end()) same = std::ranges::find(devices, device.id, &DeviceInfo::id);
    const auto is_placed = [&](const auto& entry) { return entry.second == same->id; };
    if (same != devices.end() && may_be_one(*same, device) &&
        std::ranges::none_of(placed, is_placed)) {
      fill_in(*same, device);
      return same->id;
    }
    for (std::size_t number = 0; std::ranges::count(devices, device.id, &DeviceInfo::id) > 0;
         ++number) {
      device.id = device.backend + ":" + std::to_string(number);
    }
    return devices.emplace_back(std::move(device)).id;
  }

  bool conflicts(const Result& result, const std::string& command,
                 const std::string& driver) const {
    const auto found = cases_.find(sourced_key(result));
    if (found == cases_.end()) return false;
    const auto& [index, earlier_command] = found->second;
    return differ(command, earlier_command) || differ(driver, run_.device(result.device).driver) ||
           !agree(run_.results[index], result);
  }

  void add(Result result, const std::string& command) {
    const auto [found, is_new] =
        cases_.try_emplace(sourced_key(result), run_.results.size(), command);
    if (is_new) {
      run_.results.push_back(std::move(result));
    } else {
      add_round(run_.results[found->second.first], result);
    }
  }

  Run run_;
  /// Each case's index among the results, and the command that measured it.
  std::map<std::string, std::pair<std::size_t, std::string>> cases_;
};

}  // namespace

std::vector<Run> combine(std::vector<PartialRun> parts) {
  std::set<std::string> hosts;
  for (const PartialRun& part : parts) hosts.insert(part.run.host.name);
  hosts.erase("");
  // The first part gives the run its time and its host's facts, and keeps its devices' ids.
  std::ranges::stable_partition(parts,
                                [](const PartialRun& it) { return !it.run.tool_version.empty(); });

  std::vector<CombinedRun> combined;
  std::map<std::string, std::vector<std::size_t>> by_host;
  for (PartialRun& part : parts) {
    if (hosts.size() == 1) part.run.host.name = *hosts.begin();
    std::vector<std::size_t>& candidates = by_host[part.run.host.name];
    if (std::ranges::any_of(candidates, [&](std::size_t it) { return combined[it].join(part); })) {
      continue;
    }
    if (candidates.size() == 256) {
      throw UsageError{"it has more than the limit of 256 set-ups of one machine"};
    }
    candidates.push_back(combined.size());
    combined.emplace_back(std::move(part));
  }
  return map_to_vector(combined, [](CombinedRun& it) { return std::move(it).finish(); });
}

std::vector<Result*> headline_candidates(Run& run) {
  const auto rank = [](const Result& result) {
    double size = 1;
    for (const std::string& axis : result.sweep) size *= result.params.number(axis).value_or(0);
    return std::tuple{result.headline, result.status != Status::skipped, size};
  };
  std::map<std::string, Result*> best;
  for (Result& result : run.results) {
    Result*& kept = best[result.device + "\n" + result.benchmark + "\n" + key_of(result.setting())];
    if (kept == nullptr || rank(result) > rank(*kept)) kept = &result;
  }
  return map_to_vector(best, [](const auto& it) { return it.second; });
}

std::string sourced_key(const Result& result) { return case_key(result) + "\n" + result.source; }

}  // namespace gpubench::imports
