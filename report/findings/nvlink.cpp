// Links between cards that are down, and the fabric manager that brings them up.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/findings/rules.hpp"
#include "report/findings/warning.hpp"
#include "report/matching/model.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

/// The whole cards of one model in the machine.
struct LinkCensus {
  int cards = 0;
  int linked = 0;
  int most_up = 0;
};

/// A driver may leave dead links out of both counts. On a board, the card's twins then show them.
int links_down(const DeviceInfo& device, const LinkCensus& census) {
  const Conditions& seen = device.conditions;
  const reference::Card* card = reference::table().card_of(device);
  const bool has_sensors = seen.nvlinks_up || seen.clock_mhz;
  const int expected =
      has_sensors && card != nullptr && card->has_uniform_fabric() ? census.most_up : 0;
  return std::max(seen.nvlinks_down.value_or(0), expected - seen.nvlinks_up.value_or(0));
}

bool lacks_links(const DeviceInfo& device, const LinkCensus& census) {
  const int up = device.conditions.nvlinks_up.value_or(0);
  if (links_down(device, census) <= 0) return false;
  const reference::Card* card = reference::table().card_of(device);
  // An A800 or an H800 is sold with some of its links off, and bridges reach only some of a
  // card's. Where the table has no count, all bridged cards must have the same, in whole bridges.
  constexpr int links_of_bridge = 4;
  if (up > 0 && card != nullptr && card->nvlinks > 0) return up < card->nvlinks;
  if (up > 0) {
    return (card != nullptr && card->has_board_fabric()) || up < census.most_up ||
           up % links_of_bridge != 0;
  }
  // With none up, a card may have no bridge, or be the only one that a virtual machine was given.
  if (card == nullptr) return census.linked > 0;
  return card->has_board_fabric() && census.cards > 1;
}

Finding warn_of_links(const DeviceInfo& device, const LinkCensus& census) {
  const std::int64_t up = device.conditions.nvlinks_up.value_or(0);
  const std::int64_t down = links_down(device, census);
  const reference::Card* card = reference::table().card_of(device);
  const char* next_step =
      census.linked == 0 ? "Check the fabric manager (systemctl status nvidia-fabricmanager), and "
                           "that the driver's option NVreg_NvLinkDisable is not set."
      : card != nullptr && card->has_board_fabric()
          ? "Look for Xid 74 in the kernel log (dmesg), and reset the card or reboot. If the links "
            "stay down, the board needs service."
          : "Unless the card is meant to be only partly bridged, check `nvidia-smi nvlink "
            "--status` and the bridges.";
  return warning(device.id, "nvlink_down",
                 fmt::format("NVLink is down: {} of {} links are up.", up, up + down), next_step,
                 {{"up", up}, {"down", down}});
}

}  // namespace

std::vector<Finding> judge_nvlinks(const Run& run) {
  std::vector<const DeviceInfo*> cards;
  for (const DeviceInfo& device : run.devices) {
    // MIG turns NVLink off.
    if (!device.slice) cards.push_back(&device);
  }
  const std::vector<std::size_t> models = number_models(cards);
  std::map<std::size_t, LinkCensus> by_model;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    LinkCensus& census = by_model[models[i]];
    const int up = cards[i]->conditions.nvlinks_up.value_or(0);
    ++census.cards;
    census.linked += up > 0 ? 1 : 0;
    census.most_up = std::max(census.most_up, up);
  }
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    const DeviceInfo& device = *cards[i];
    const LinkCensus& census = by_model[models[i]];
    const FabricState state = device.conditions.fabric.value_or(FabricState::registered);
    if (state == FabricState::failed || (state != FabricState::registered && census.cards > 1)) {
      findings.push_back(warning(
          device.id, "fabric_manager",
          fmt::format("The card has not joined the NVSwitch fabric: its state is {}.",
                      name_of(state)),
          "Read `journalctl -u nvidia-fabricmanager`, and check that its version is the driver's.",
          {{"state", state}}));
    }
    if (lacks_links(device, census)) findings.push_back(warn_of_links(device, census));
  }
  return findings;
}

}  // namespace gpubench::findings
