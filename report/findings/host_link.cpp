// Copies over the host's link that contradict each other.

#include <fmt/core.h>

#include <map>

#include "report/findings/limits.hpp"
#include "report/findings/norms.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/twins.hpp"
#include "report/findings/warning.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

using Copies = std::vector<const Result*>;

/// Zero when it was not measured.
double best_copy(const Copies& copies, BenchmarkName benchmark, const Fields& part) {
  double best = 0;
  for (const Result* copy : copies) {
    if (copy->benchmark == benchmark && copy->params.includes(part)) {
      best = std::max(best, copy->value.value_or(0));
    }
  }
  return best;
}

using CopiesByDevice = std::map<std::string_view, Copies>;

/// The share of its rate that a direction keeps under duplex. Zero when that was not measured.
double duplex_share(const Copies& copies, const char* direction, BenchmarkName benchmark) {
  const double alone = best_copy(copies, benchmark, setting::pinned_copy());
  const double duplex = best_copy(copies, bench::transfer_duplex, {{param::direction, direction}});
  return alone > 0 ? duplex / alone : 0;
}

/// Most hosts keep from 62% of a direction's rate, but healthy ones with A100s keep only 44%, and
/// many desktop cards have one copy engine, which takes the two directions in turn. So a collapse
/// is a fault only where another card of the model has none.
void find_duplex_collapse(const Run& run, const DeviceInfo& device, CopiesByDevice& by_device,
                          std::vector<Finding>& findings) {
  constexpr double least_usual_share = 0.55;
  const Copies& copies = by_device[device.id];
  for (const auto& [direction, benchmark] :
       {std::pair{"h2d", bench::transfer_h2d}, {"d2h", bench::transfer_d2h}}) {
    const double share = duplex_share(copies, direction, benchmark);
    if (share == 0 || share >= least_usual_share) continue;
    double best_twin = 0;
    for (const DeviceInfo& twin : run.devices) {
      if (twin.name != device.name || twin.backend != device.backend) continue;
      best_twin = std::max(best_twin, duplex_share(by_device[twin.id], direction, benchmark));
    }

    const double alone = best_copy(copies, benchmark, setting::pinned_copy());
    std::string evidence = fmt::format(
        "{} falls to {} of its rate ({} against {}) while data flows in both directions at once",
        direction, percent(share), rate_text(share * alone), rate_text(alone));
    const Fields data{{"direction", direction}, {"share", share}};
    // A desktop's slots are unlike each other.
    const bool is_server_card = reference::class_of(device) == reference::CardClass::datacenter;
    if (is_server_card && best_twin >= least_usual_share &&
        share < twin_shares(Subsystem::host_link).fault * best_twin) {
      evidence += ", where another card of its model keeps " + percent(best_twin);
      findings.push_back(warning(
          device.id, "duplex_collapse", "The link collapses under duplex: " + evidence + ".",
          "Check that its socket's memory channels are all populated, and the firmware's PCIe "
          "settings (relaxed ordering, maximum payload).",
          data.with({{"subsystem", Subsystem::host_link}, {"evidence", evidence}})));
    } else {
      findings.push_back({device.id, "duplex_collapse", Severity::insight,
                          "Under duplex, " + evidence + ". Some healthy machines do that.", data});
    }
  }
}

/// Pageable copies differ by up to twice, with the host's own copying.
void find_slow_direction(const DeviceInfo& device, const Copies& copies,
                         std::vector<Finding>& findings) {
  for (const char* memory : {"pinned", "pageable"}) {
    const Fields part = setting::copy_engine().with({{param::host_memory, memory}});
    const double in = best_copy(copies, bench::transfer_h2d, part);
    const double out = best_copy(copies, bench::transfer_d2h, part);
    if (in == 0 || out == 0) continue;
    const auto [slower, faster] = std::minmax(in, out);
    if (faster <= (part.includes(setting::pinned_copy()) ? 2.5 : 5) * slower) return;
    const char* direction = in < out ? "h2d" : "d2h";
    const std::string evidence =
        fmt::format("{} ({}) runs at {}, against {} the other way", direction, memory,
                    rate_text(slower), rate_text(faster));
    findings.push_back(warning(
        device.id, "slow_direction", "One direction is far slower: " + evidence + ".",
        "Check that Resizable BAR is on in the firmware, the IOMMU's mode, and the driver.",
        {{"subsystem", Subsystem::host_link}, {"evidence", evidence}, {"direction", direction}}));
    return;
  }
}

void compare_kernel_directions(const DeviceInfo& device, const Copies& copies,
                               std::vector<Finding>& findings) {
  const Fields part{{param::engine, "kernel"}};
  const double in = best_copy(copies, bench::transfer_h2d, part);
  const double out = best_copy(copies, bench::transfer_d2h, part);
  if (in == 0 || in >= 0.85 * out) return;
  findings.push_back(
      {device.id,
       "kernel_directions",
       Severity::insight,
       fmt::format(
           "A copying kernel reaches {} to the device and {} back. Its reads of host memory "
           "each wait for a reply, and only so many can be under way, while its writes do "
           "not wait. Copy engines read in larger requests, so use them for uploads.",
           rate_text(in), rate_text(out)),
       {{"h2d", in}, {"d2h", out}}});
}

/// Logs do not state the link. Each step down in generation or width halves it, and healthy copies
/// reach from 60 to 92% of it, so their rate gives it away.
void infer_slower_link(const DeviceInfo& device, const Copies& copies,
                       std::vector<Finding>& findings) {
  const reference::Card* card = reference::table().card_of(device);
  if (device.conditions.link || device.coherent_host_link || card == nullptr || !card->pcie) return;
  const double rate = std::max(best_copy(copies, bench::transfer_h2d, setting::pinned_copy()),
                               best_copy(copies, bench::transfer_d2h, setting::pinned_copy()));
  const Link own = *card->pcie;
  const Limit full = pcie_limit(own);
  if (rate == 0 || rate >= 0.6 * full.value) return;
  std::string text = fmt::format("Pinned copies at {} are {} of the {} that the card can do.",
                                 rate_text(rate), percent(rate / full.value), full.basis);
  Fields data{{"capable", full.basis}, {"share", rate / full.value}};
  bool is_usual = false;
  for (int steps = 1; own.width >> steps > 0; ++steps) {
    const Limit narrower = pcie_limit(own.generation, own.width >> steps);
    if (rate > 0.92 * narrower.value || rate < 0.6 * narrower.value) continue;
    const Limit older = pcie_limit(own.generation - steps, own.width);
    text += fmt::format(" They are what {}{} gives.", narrower.basis,
                        older.value > 0 ? " or " + older.basis : "");
    data.set("link", narrower.basis);
    is_usual = steps == 1 && card->card_class == reference::CardClass::laptop;
  }
  text += is_usual ? " Most laptops are wired so, and it is no fault."
                   : " The file does not state the link: check the slot with `lspci -vv`, and that "
                     "the host memory is on the card's NUMA node.";
  findings.push_back({device.id, "inferred_link", Severity::insight, text, data});
}

}  // namespace

std::vector<Finding> judge_host_copies(const Run& run) {
  CopiesByDevice by_device;
  for (const Result& result : run.results) {
    // Another tool may not state the size.
    if (is_usable_headline(result) && result.params.number(param::bytes).value_or(GiB) >= 4 * MiB) {
      by_device[result.device].push_back(&result);
    }
  }
  std::vector<Finding> findings;
  for (const DeviceInfo& device : run.devices) {
    if (!device.is_real_accelerator() || device.shares_host_memory) continue;
    find_duplex_collapse(run, device, by_device, findings);
    for (const auto rule : {find_slow_direction, compare_kernel_directions, infer_slower_link}) {
      rule(device, by_device[device.id], findings);
    }
  }
  return findings;
}

}  // namespace gpubench::findings
