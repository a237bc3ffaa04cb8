// Whether a card's PCIe link, and those above it, trained as they should and stay clean.

#include <fmt/core.h>

#include "report/findings/host_path.hpp"
#include "report/findings/limits.hpp"
#include "report/findings/rules.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

/// A laptop's GPU is soldered in.
constexpr const char* laptop_link_step =
    "Plug in the mains, turn off power saving, and update the laptop's firmware.";

/// Without sysfs, as on WSL2, the driver gives the card's width and not the slot's.
void note_narrow_link(DeviceAnalysis& analysis, const Link& link) {
  if (link.card_width <= link.width || reference::is_laptop(analysis.device())) return;
  analysis.add_finding(
      "narrow_link", Severity::insight,
      fmt::format("The link has {} lanes, and the card can use {}. This system does not say how "
                  "many the slot has: see the motherboard's manual.",
                  link.width, link.card_width),
      {{"width", link.width}, {"card_width", link.card_width}});
}

double fastest_host_copy(const DeviceAnalysis& analysis) {
  double fastest = 0;
  for (const BenchmarkName benchmark : {bench::transfer_h2d, bench::transfer_d2h}) {
    for (const Measurement& copy : analysis.headlines(benchmark, setting::copy_engine())) {
      fastest = std::max(fastest, copy.value);
    }
  }
  return fastest;
}

/// A narrower hop above the card is the machine's design, unless it trained below what it can do.
void judge_uplinks(DeviceAnalysis& analysis, const Link& own) {
  const double rate = fastest_host_copy(analysis);
  const std::optional<Uplink> narrowest = narrowest_uplink(analysis.device(), own, rate);
  if (!narrowest) return;
  const auto capable_hop = narrowest_capable_uplink(analysis.device(), own, rate);
  const Link best = capable_hop ? capable_hop->link : own;
  const Limit trained = pcie_limit(narrowest->link);
  const Limit capable = pcie_limit(best);

  if (trained.value < capable.value) {
    analysis.add_warning(
        "degraded_link",
        fmt::format("The link above the switch at {} runs at {} ({}), though the path to the host "
                    "can do {} ({}).",
                    narrowest->pci, trained.basis, rate_text(trained.value), capable.basis,
                    rate_text(capable.value)),
        "Reseat the switch's board or cable, and check its speed in the firmware.",
        {{"trained", trained.basis}, {"capable", capable.basis}, {"pci", narrowest->pci}});
  } else {
    analysis.add_finding(
        "narrow_uplink", Severity::insight,
        fmt::format("The card links at {} to a switch whose path to the host is {} ({}). That "
                    "bounds its copies, and is how the machine is built.",
                    pcie_limit(own).basis, trained.basis, rate_text(trained.value)),
        {{"uplink", trained.basis}});
  }
}

void judge_training(DeviceAnalysis& analysis) {
  const std::optional<Link> link = host_link(analysis.device());
  if (!link) return;
  const Link best = capable_link(analysis.device()).value_or(*link);
  if (best.width == link->width) note_narrow_link(analysis, *link);
  judge_uplinks(analysis, best);

  const Limit trained = pcie_limit(*link);
  const Limit capable = pcie_limit(best);
  if (trained.value == 0 || capable.value <= trained.value) return;
  // An idle link slows down to save power, and a faster copy shows that this reading was of that.
  if (fastest_host_copy(analysis) > 1.05 * trained.value) return;

  analysis.add_warning(
      "degraded_link",
      fmt::format("The link runs at {} ({}), though card and slot can do {} ({}).", trained.basis,
                  rate_text(trained.value), capable.basis, rate_text(capable.value)),
      reference::is_laptop(analysis.device()) ? laptop_link_step
      : link->width < best.width
          ? "Reseat the card and any riser, and check whether the slot shares its lanes."
          : "Check the slot's speed and power saving in the firmware, and any riser.",
      {{"trained", trained.basis}, {"capable", capable.basis}});
}

/// A link resends a packet that arrived damaged. A few come with every change of its speed.
void judge_replays(DeviceAnalysis& analysis) {
  const Conditions& seen = analysis.device().conditions;
  constexpr std::int64_t most_replays = 80;  // What DCGM's PCIe test allows.
  const std::int64_t replays = seen.new_pcie_replays();
  const Fields data{{"replays", replays}, {"total", seen.pcie_replays.value_or(0)}};
  if (replays > most_replays) {
    analysis.add_warning(
        "pcie_replays", fmt::format("The link resent {} damaged packets during the run.", replays),
        reference::is_laptop(analysis.device()) ? laptop_link_step
                                                : "Reseat the card and any riser or cable.",
        data);
  } else if (seen.pcie_replays > 0) {
    analysis.add_finding("pcie_replays", Severity::detail,
                         fmt::format("PCIe replays: {} during the run, and {} since the driver was "
                                     "loaded. They do no harm, unless their count keeps growing.",
                                     replays, seen.pcie_replays.value_or(0)),
                         data);
  }
}

}  // namespace

void judge_link(DeviceAnalysis& analysis) {
  judge_training(analysis);
  judge_replays(analysis);
}

}  // namespace gpubench::findings
