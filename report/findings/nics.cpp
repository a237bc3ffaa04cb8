// RDMA ports that are down, slow or counting errors. Many are never cabled, and storage NICs are
// slower by design, so a port is held only to its siblings among the rails.

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/warning.hpp"

namespace gpubench::findings {
namespace {

/// The rails that have the same place on their adapter, since often only the first port is used.
std::vector<const Nic*> siblings_of(const Nic& nic, const Topology& topology) {
  const auto place_of = [](const Nic& it) { return std::pair{it.port, split(it.pci, '.').back()}; };
  std::vector<const Nic*> siblings;
  for (const Nic& other : topology.nics) {
    if (nic.is_rail && other.is_rail && place_of(other) == place_of(nic)) {
      siblings.push_back(&other);
    }
  }
  return siblings;
}

/// Whether the `better` of its siblings show what this port should be. Where each card has one of
/// those already, the port is a spare.
bool is_outvoted(std::size_t better, std::size_t siblings, const Topology& topology, bool on_tie) {
  const bool is_majority = 2 * better > siblings || (on_tie && 2 * better == siblings);
  return better > 0 && is_majority && better != topology.cards.size();
}

void judge_state(const Nic& nic, const Topology& topology, std::vector<Finding>& found,
                 std::vector<std::string>& unused) {
  const std::vector<const Nic*> siblings = siblings_of(nic, topology);
  const std::size_t active = std::ranges::count_if(siblings, &Nic::is_active);
  const auto downs = nic.counters.find("link_downed");
  const bool was_up = downs != nic.counters.end() && downs->second.total > 0;
  if (!is_outvoted(active, siblings.size(), topology, was_up || nic.state != "DOWN")) {
    unused.push_back(nic.label());
    return;
  }
  found.push_back(warning("", "nic_down",
                          fmt::format("{} at {} is {}, while {} of its {} like ports are active.",
                                      nic.label(), nic.pci, nic.state, active, siblings.size() - 1),
                          nic.state == "DOWN"
                              ? "Check its cable and its switch port (ibstat, mlxlink)."
                              : "It has a link, but no subnet manager has set it up (sminfo).",
                          {{"nic", nic.label()}}));
}

void judge_rate(const Nic& nic, const Topology& topology, std::vector<Finding>& found) {
  std::vector<const Nic*> siblings = siblings_of(nic, topology);
  std::erase_if(siblings, [](const Nic* it) { return !it->is_active(); });
  const std::size_t faster =
      std::ranges::count_if(siblings, [&](const Nic* it) { return it->gigabits > nic.gigabits; });
  if (nic.gigabits == 0 || faster == 0) return;
  Finding finding = warning(
      "", "nic_degraded",
      fmt::format("{} at {} runs at {:g} Gbit/s, where {} like it at {:g}.", nic.label(), nic.pci,
                  nic.gigabits, faster == 1 ? "a port runs" : counted(faster, "port") + " run",
                  std::ranges::max(siblings, {}, &Nic::gigabits)->gigabits),
      "Reseat or replace its cable, and check its switch port (mlxlink).", {{"nic", nic.label()}});
  if (!is_outvoted(faster, siblings.size(), topology, true)) finding.severity = Severity::insight;
  found.push_back(std::move(finding));
}

/// The limits are NVSentinel's. That for symbol errors is 120 an hour, and a short run is given
/// five minutes' worth.
void judge_counters(const Nic& nic, double seconds, std::vector<Finding>& found,
                    std::vector<std::string>& totals) {
  std::vector<std::string> risen;
  for (const auto& [name, count] : nic.counters) {
    const double allowed = name == "symbol_error" ? std::max(seconds, 300.0) / 30 : 0;
    if (nic.is_rail && static_cast<double>(count.rise) > allowed) {
      risen.push_back(fmt::format("{} by {}", name, count.rise));
    } else if (count.total > 0) {
      totals.push_back(fmt::format("{} {} on {}", count.total, name, nic.label()));
    }
  }
  if (risen.empty()) return;
  found.push_back(warning("", "nic_errors",
                          fmt::format("During the run, counters of {} at {} rose: {}.", nic.label(),
                                      nic.pci, join(risen, ", ")),
                          "Clean or replace its cable, and check its switch port (mlxlink).",
                          {{"nic", nic.label()}}));
}

}  // namespace

std::vector<Finding> judge_nics(const Run& run) {
  const Topology& topology = run.topology;
  std::vector<Finding> found;
  std::vector<std::string> unused;
  std::vector<std::string> totals;
  for (const Nic& nic : topology.nics) {
    if (nic.is_active()) {
      judge_rate(nic, topology, found);
    } else if (!nic.state.empty()) {
      judge_state(nic, topology, found, unused);
    }
    judge_counters(nic, topology.watched_seconds, found, totals);
  }
  if (!unused.empty()) {
    found.push_back({"", "nic_unused", Severity::insight,
                     "Not active, and perhaps never cabled: " + some_of(unused, 8) + "."});
  }
  if (!totals.empty()) {
    found.push_back({"", "nic_errors", Severity::insight,
                     "The NICs have counted " + some_of(totals) +
                         ". That does no harm, unless the counts keep growing."});
  }
  return found;
}

}  // namespace gpubench::findings
