// The links and ACS settings in the output of `lspci -vv`.

#include <algorithm>
#include <array>
#include <charconv>

#include <iterator>
#include "core/result_file.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

/// One entry of the listing. What grep leaves of it may have no heading.
struct PciFunction {
  std::string pci;
  std::string heading;  ///< "VGA compatible controller: NVIDIA Corporation AD102 [GeForce ...]".
  Link capable;
  Link trained;
  std::optional<int> numa_node;
  Acs acs = Acs::unknown;
  std::string first_bus;  ///< Of those behind a bridge, in two hexadecimal digits.
  std::string last_bus;

  std::string bus() const { return pci.empty() ? "" : split(pci, ':').at(1); }
  bool is_card() const {
    const auto has = [&](const char* word) { return contains(heading, word); };
    if (heading.empty()) return trained.width > 0;
    return (has("VGA") || has("3D controller") || has("Display") || has("Processing accel")) &&
           (has("NVIDIA") || has("AMD"));
  }
  /// Where that cannot be told, it may be.
  bool may_be_above(const PciFunction& card) const {
    if (pci.empty() || card.pci.empty()) return true;
    if (!contains(heading, "bridge") || split(pci, ':').front() != split(card.pci, ':').front()) {
      return false;
    }
    return first_bus.empty() || (first_bus <= card.bus() && card.bus() <= last_bus);
  }
};

/// "Port #0, Speed 16GT/s, Width x16, ASPM L1", or "Speed 2.5GT/s (downgraded), Width x4".
Link link_in(std::string_view text) {
  constexpr std::array speeds{"2.5", "5", "8", "16", "32", "64"};
  const auto* speed = std::ranges::find(speeds, cut_at(cut_at(text, "Speed").second, "GT/s").first);
  const std::string_view lanes = cut_at(text, "Width x").second;
  Link link{.generation = speed == speeds.end() ? 0 : static_cast<int>(speed - speeds.begin()) + 1};
  std::from_chars(lanes.data(), lanes.data() + lanes.size(), link.width);
  return link.generation > 0 && link.width > 0 && link.width <= 32 ? link : Link{};
}

std::vector<PciFunction> functions_in(std::string_view text) {
  std::vector<PciFunction> all(1);
  for (Lines lines{text}; const auto line = lines.next();) {
    if (all.size() > 8 * max_devices) break;
    const std::string_view address = first_word(*line);
    const auto [key, value] = cut_at(*line, ":");
    if (contains(address, ".") && !pci_address(address).empty()) {
      all.push_back({pci_address(address), std::string{cut_at(trim(*line), " ").second}});
      all.back().pci.back() = address.back();
    } else if (key == "LnkCap") {
      if (all.back().capable.width > 0) all.emplace_back();
      all.back().capable = link_in(value);
    } else if (key == "LnkSta") {
      all.back().trained = link_in(value);
    } else if (key == "ACSCtl") {
      const bool redirects = contains(value, "ReqRedir+") || contains(value, "CmpltRedir+");
      all.back().acs = std::max(all.back().acs, redirects ? Acs::redirects : Acs::direct);
    } else if (key == "NUMA node" && parse_whole(value) < 1024) {
      all.back().numa_node = parse_whole(value);
    } else if (key == "Bus") {
      all.back().first_bus = cut_at(value, "secondary=").second.substr(0, 2);
      all.back().last_bus = cut_at(value, "subordinate=").second.substr(0, 2);
    }
  }
  return all;
}

/// The listing was made without load, so only the width counts. Where the slot is not listed, half
/// of a card's lanes may be all that it has. No slot for a graphics card has less.
std::optional<Link> link_of(const PciFunction& card, const std::vector<PciFunction>& all) {
  if (card.trained.width == 0 || card.capable.width == 0) return std::nullopt;
  Link link = card.capable;
  const auto slot = std::ranges::find_if(all, [&](const PciFunction& it) {
    return !it.first_bus.empty() && it.first_bus == card.bus() && it.may_be_above(card);
  });
  if (slot != all.end() && slot->capable.width >= card.trained.width) {
    link.generation = std::min(link.generation, slot->capable.generation);
    link.max_width = std::min(link.width, slot->capable.width);
  } else {
    // A card at its lowest speed is idle, and one at any other is at its slot's.
    if (card.trained.generation > 2) link.generation = card.trained.generation;
    (4 * card.trained.width <= link.width ? link.max_width : link.card_width) = link.width;
  }
  link.width = card.trained.width;
  link.max_generation = link.generation;
  return link;
}

CardSlot slot_of(const PciFunction& card, const std::vector<PciFunction>& all) {
  CardSlot slot;
  slot.pci = card.pci;
  const std::string_view model = cut_at(cut_at(card.heading, ": ").second, " (rev").first;
  slot.name = model.empty() ? "the card" : printable(model.substr(0, 100));
  slot.numa_node = card.numa_node;
  slot.link = link_of(card, all);
  for (const PciFunction& it : all) {
    if (it.may_be_above(card)) slot.acs = std::max(slot.acs, it.acs);
  }
  return slot;
}

}  // namespace

void read_lspci(std::string_view text, Run& run) {
  if (!contains(text, "LnkSta") && !contains(text, "ACSCtl")) return;
  const std::vector<PciFunction> all = functions_in(text);
  std::vector<PciFunction> cards;
  std::ranges::copy_if(all, std::back_inserter(cards), &PciFunction::is_card);
  // Links without headings may be any device's, unless there are as many as the cards.
  const auto is_nameless = [](const PciFunction& it) { return it.heading.empty(); };
  if (cards.size() != std::max<std::size_t>(run.devices.size(), 1)) {
    std::erase_if(cards, is_nameless);
  }
  if (cards.empty() && contains(text, "ACSCtl")) cards.emplace_back();

  for (std::size_t i = 0; i < std::min(cards.size(), max_devices); ++i) {
    const CardSlot& slot = run.topology.cards.emplace_back(slot_of(cards[i], all));
    auto device = std::ranges::find_if(
        run.devices, [&](const DeviceInfo& it) { return !it.pci.empty() && it.pci == slot.pci; });
    if (device == run.devices.end() && cards.size() == 1 && run.devices.size() == 1 &&
        (run.devices.front().pci.empty() || slot.pci.empty())) {
      device = run.devices.begin();
    }
    if (device == run.devices.end() || !slot.link) continue;
    device->conditions.link = slot.link;
    if (device->pci.empty()) device->pci = slot.pci;
    run.topology.cards.back().pci = device->pci;
    if (device->pci.empty()) run.topology.cards.back().link.reset();  // The device has it.
  }
}

}  // namespace gpubench::imports
