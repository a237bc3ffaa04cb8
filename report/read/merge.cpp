#include "report/read/merge.hpp"

#include <map>

#include <algorithm>
#include "core/lists.hpp"
#include "core/names.hpp"

namespace gpubench {

void add_recorded(Run& whole, const Run& part,
                  const std::function<std::string(const std::string&)>& id_of) {
  for (const auto list : {&Verdict::problems, &Verdict::gaps}) {
    for (const Problem& problem : part.recorded.*list) {
      Problem copy = problem;
      for (std::string& id : copy.devices) id = id_of(id);
      append_unique(whole.recorded.*list, copy);
    }
  }
}

Run merged(std::span<const Run> machines, const std::string& name) {
  if (machines.size() == 1) return machines.front();
  Run all{.host = {.name = name}};
  std::map<std::string, int> runs_of_host;
  for (const Run& machine : machines) ++runs_of_host[machine.host.name];
  for (const Run& machine : machines) {
    const bool needs_time = runs_of_host[machine.host.name] > 1;
    const std::string prefix = machine.host.name + (needs_time ? " " + machine.time : "") + "/";
    all.complete = all.complete && machine.complete;
    all.unmapped += machine.unmapped;
    add_recorded(all, machine, [&](const std::string& id) { return prefix + id; });
    for (const DeviceInfo& device : machine.devices) {
      all.devices.emplace_back(device).id.insert(0, prefix);
    }
    for (const Result& result : machine.results) {
      Result& copy = all.results.emplace_back(result);
      copy.device.insert(0, prefix);
      const std::string peer = copy.params.text(param::peer);
      if (!peer.empty()) copy.params.set(param::peer, prefix + peer);
    }
    for (const Finding& finding : machine.findings) {
      all.findings.emplace_back(finding).device.insert(0, prefix);
    }
  }
  return all;
}

}  // namespace gpubench
