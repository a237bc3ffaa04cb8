// Where the device sits in the machine.

#include <fmt/core.h>

#include <algorithm>

#include "report/findings/rules.hpp"

namespace gpubench::findings {
namespace {

void note_shared_memory(DeviceAnalysis& analysis) {
  if (!analysis.device().shares_host_memory || !analysis.has_suite("transfer")) return;
  analysis.add_finding(
      "shares_host_memory", Severity::insight,
      "This device shares the host's memory, so its transfers are copies within that "
      "memory and cross no link. Using the data in place avoids them.");
}

void find_shared_path(DeviceAnalysis& analysis) {
  const auto together = analysis.headline(bench::transfer_concurrent);
  if (!together || analysis.device().shares_host_memory) return;
  // At the same size, or at one that another tool does not state.
  for (const Measurement& alone :
       analysis.measurements(bench::transfer_h2d, setting::pinned_copy())) {
    const double bytes = alone.param(param::bytes);
    if ((bytes > 0 && bytes != together->param(param::bytes)) ||
        !analysis.exceeds(alone, *together, 1 / 0.75)) {
      continue;
    }
    const double share = together->value / alone.value;
    analysis.add_finding(
        "shared_host_path", Severity::insight,
        fmt::format("While the other devices copy too, this one gets {} from the host, {} "
                    "of its {} alone. They share a PCIe switch, a root port or the host's "
                    "memory bandwidth: `lspci -t` shows whether it is a switch.",
                    together->text(), percent(share), alone.text()),
        {{"share", share}});
  }
}

void compare_numa_nodes(DeviceAnalysis& analysis) {
  for (const Fields& setting : analysis.settings(bench::transfer_numa, {param::numa_node})) {
    const std::vector<Measurement> nodes = analysis.measurements(bench::transfer_numa, setting);
    if (nodes.size() < 2) continue;
    const auto [worst, best] = std::ranges::minmax(nodes, {}, &Measurement::value);
    const bool matters = analysis.exceeds(best, worst, 1.1);
    const std::int64_t best_node = whole(best.param(param::numa_node));
    const bool leads =
        matters && std::ranges::count(analysis.findings(), "numa", &Finding::id) == 0;
    analysis.add_finding(
        "numa", leads ? Severity::insight : Severity::detail,
        fmt::format(
            "Copies ({}) run at {} with the memory of NUMA node {} and {} with that of node {}{}.",
            describe(setting), best.text(), best_node, worst.text(),
            whole(worst.param(param::numa_node)),
            matters ? fmt::format(". Bind jobs with `numactl --cpunodebind={0} --membind={0}`",
                                  best_node)
                    : ", so the node matters little"),
        setting.with({{"best_node", best_node}, {"gain", best.value / worst.value}}));
  }
}

}  // namespace

void explain_host_paths(DeviceAnalysis& analysis) {
  note_shared_memory(analysis);
  find_shared_path(analysis);
  compare_numa_nodes(analysis);
}

}  // namespace gpubench::findings
