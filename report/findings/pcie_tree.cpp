// The links and error counts of the PCIe tree, for cards and NICs alike, and the kernel log's Xids.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "report/findings/host_path.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/warning.hpp"

namespace gpubench::findings {
namespace {

/// What the rules for a card's link make of any device's. A card is taken to be idle.
std::vector<Finding> judge_path(const Run& run, const Endpoint& endpoint, bool is_card) {
  if (!endpoint.link) return {};
  const DeviceInfo device{
      .kind = DeviceKind::gpu,
      .name = endpoint.name,
      .pci_path = endpoint.path,
      .in_laptop = run.topology.is_laptop,
      .conditions = {.link = is_card ? when_awake(*endpoint.link) : endpoint.link}};
  DeviceAnalysis analysis{run, device, {}};
  judge_link(analysis);
  return analysis.findings();
}

std::optional<Finding> judge_pcie_errors(const Endpoint& endpoint, double seconds) {
  constexpr double corrected_a_minute = 32;  // What DCGM allows.
  std::vector<std::string> risen;
  std::vector<std::string> totals;
  for (const auto& [kind, count] : endpoint.pcie_errors) {
    const double allowed =
        kind == "correctable" ? corrected_a_minute * std::max(seconds / 60, 1.0) : 0;
    if (static_cast<double>(count.rise) > allowed) {
      risen.push_back(fmt::format("{} {}", count.rise, kind));
    }
    if (count.total > 0) totals.push_back(fmt::format("{} {}", count.total, kind));
  }
  if (!risen.empty()) {
    return warning("", "pcie_errors", "PCIe errors during the run: " + join(risen, ", ") + ".",
                   "Reseat it, and any riser or cable. The kernel log (dmesg) names the port.");
  }
  if (totals.empty()) return std::nullopt;
  return Finding{"", "pcie_errors", Severity::insight,
                 "PCIe errors since the machine started: " + join(totals, ", ") +
                     ". They do no harm, unless their count keeps growing."};
}

class TreeJudge {
 public:
  explicit TreeJudge(const Run& run) : run_{run} {}

  void add_card(const CardSlot& card) {
    const auto device = std::ranges::find(run_.devices, card.pci, &DeviceInfo::pci);
    const bool is_listed = !card.pci.empty() && device != run_.devices.end();
    // A job that was given some of the cards must not fail for another job's.
    const bool is_bystander = !is_listed && !run_.tool_version.empty() && !run_.results.empty();
    // Radeons drop lanes too when they are idle, and so may a laptop's card.
    const bool may_be_asleep = card.link && card.link->generation < card.link->max_generation &&
                               (card.name.starts_with("AMD") || run_.topology.is_laptop);
    const std::string id = is_listed ? device->id : "";
    if (!is_listed || !device->conditions.link) {
      for (const Finding& it : judge_path(run_, card, true)) {
        add(it, card, id, !is_bystander && !may_be_asleep);
      }
    }
    if (const auto errors = judge_pcie_errors(card, run_.topology.watched_seconds)) {
      add(*errors, card, id, !is_bystander);
    }
  }

  void add_nic(const Nic& nic) {
    if (nic.port != 1) return;  // The ports of one function share its link.
    const bool matters = nic.is_rail && nic.is_active();
    for (const Finding& it : judge_path(run_, nic, false)) {
      if (it.severity == Severity::warning) add(it, nic, "", matters);
    }
    if (const auto errors = judge_pcie_errors(nic, run_.topology.watched_seconds)) {
      add(*errors, nic, "", matters);
    }
  }

  /// What several devices without an id have in common is said once.
  std::vector<Finding> finish() && {
    for (const auto& [place, names] : names_) {
      Finding& finding = found_[place];
      const std::string prefix = some_of(names, 8) + ": ";
      finding.text.insert(0, prefix);
      if (finding.data.find("seen") != nullptr) {
        finding.data.set("seen", prefix + finding.data.text("seen"));
      }
    }
    return std::move(found_);
  }

 private:
  void add(Finding finding, const Endpoint& endpoint, const std::string& device, bool can_fail) {
    finding.device = device;
    if (!can_fail) finding.severity = std::min(finding.severity, Severity::insight);
    const auto place =
        static_cast<std::size_t>(std::ranges::find(found_, finding) - found_.begin());
    if (place == found_.size()) found_.push_back(std::move(finding));
    if (!device.empty()) return;
    names_[place].push_back(endpoint.pci.empty() ? endpoint.name
                                                 : endpoint.name + " at " + endpoint.pci);
  }

  const Run& run_;
  std::vector<Finding> found_;
  std::map<std::size_t, std::vector<std::string>> names_;
};

/// The job that met one has gone, and a reset may have followed, so none is a problem now.
std::optional<Finding> note_logged_xids(const Topology& topology) {
  std::vector<std::string> logged;
  for (const LoggedXid& xid : topology.xids.value_or(std::vector<LoggedXid>{})) {
    logged.push_back(
        fmt::format("{} {} on {}{}", xid.of_switch ? "SXid" : "Xid", xid.code, xid.pci,
                    xid.of_switch || is_fault_xid(xid.code) ? "" : " (a program's bug)"));
  }
  if (logged.empty()) return std::nullopt;
  return Finding{"", "earlier_xids", Severity::insight,
                 "In the two hours before, the kernel log has " + some_of(logged, 8) +
                     ". NVIDIA's Xid catalogue says what each means."};
}

}  // namespace

std::vector<Finding> judge_pcie_tree(const Run& run) {
  TreeJudge judge{run};
  for (const CardSlot& card : run.topology.cards) judge.add_card(card);
  for (const Nic& nic : run.topology.nics) judge.add_nic(nic);
  std::vector<Finding> found = std::move(judge).finish();
  if (const std::optional<Finding> xids = note_logged_xids(run.topology)) found.push_back(*xids);
  return found;
}

}  // namespace gpubench::findings
