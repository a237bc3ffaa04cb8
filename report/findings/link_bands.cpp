// The healthy range of figures that cross a link, which depends on the slot and the board.

#include <fmt/core.h>

#include <algorithm>

#include "core/names.hpp"
#include "report/findings/bands.hpp"
#include "report/findings/curve.hpp"
#include "report/findings/host_path.hpp"
#include "report/findings/limits.hpp"
#include "report/findings/nccl_choices.hpp"
#include "report/findings/network_rates.hpp"
#include "report/reference/peaks.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

constexpr double link_share_of_usual = 0.85;
constexpr double copy_cost_ns = 10'000;
constexpr const char* copy_too_small = "the copy is too small to show the link's rate";

/// Healthy hosts reach 79 to 88% of a PCIe link. Azure's pass marks are 48 GB/s on PCIe 5.0, 21 on
/// PCIe 4.0 and 9 on PCIe 3.0, whose hosts differ the most.
double least_pcie_share(const BandQuery& query, int generation) {
  switch (reference::class_of(query.device, query.card)) {
    case reference::CardClass::datacenter:
      return generation >= 5 ? 0.72 : generation == 4 ? 0.665 : 0.64;
    case reference::CardClass::desktop: return 0.6;
    default: return 0.5;
  }
}

/// A board of four cards has no switch, and gives each pair a third of a card's links.
Band allowing_for_small_boards(const BandQuery& query, HealthyRange range, double link_rate) {
  const double fastest = std::max(query.value(), query.fastest_peer_copy);
  if (query.cards_in_run > 4 || fastest > link_rate / 3 || query.has_users_figure()) return range;
  return HealthyRange{
      .low = range.low / 3,
      .limit = Limit{link_rate / 3, "a third of the links"},
      .basis = fmt::format("a board of four {} cards gives each pair up to {}", query.card->model,
                           format_figure(link_rate / 3, Unit::gigabytes))};
}

std::optional<Limit> board_link(const BandQuery& query) {
  if (query.card == nullptr || !query.card->has_uniform_fabric()) return std::nullopt;
  return reference::peak_of(query.device, query.card, reference::Metric::peer);
}

constexpr const char* depends_on_topology = "its rate depends on how the cards are connected";

/// The card's best link, for a file that does not state the one that it is on.
std::optional<Link> assumed_link(const BandQuery& query) {
  if (query.card == nullptr || !query.card->pcie || query.device.coherent_host_link) {
    return std::nullopt;
  }
  Link link = *query.card->pcie;
  // Most laptops wire eight lanes to a chip that has sixteen.
  if (reference::is_laptop(query.device) && query.value() < pcie_limit(link.generation, 8).value) {
    link.width = std::min(link.width, 8);
  }
  return link;
}

/// Of the narrowest hop from `own`, the card's link, up to the root port.
HealthyRange range_of_path(const BandQuery& query, const Link& own) {
  const std::optional<Uplink> uplink = narrowest_capable_uplink(query.device, own, query.value());
  const Link narrowest = uplink ? uplink->link : own;
  Limit limit = pcie_limit(narrowest);
  if (uplink) limit.basis += " above the card";
  return range_below(limit, least_pcie_share(query, narrowest.generation), Unit::gigabytes);
}

}  // namespace

Band host_link_band(const BandQuery& query) {
  const double bytes = usable_number(query.result.params, param::bytes);
  if (bytes > 0 && bytes < 16 * MiB) return copy_too_small;

  const std::optional<Link> stated = capable_link(query.device);
  const std::optional<Link> link = stated ? stated : assumed_link(query);
  const bool is_on_pcie = link && pcie_limit(*link).value > 0;
  // A built-in figure is of someone else's slot.
  std::optional<HealthyRange> range = is_on_pcie && !query.has_users_figure()
                                          ? range_of_path(query, *link)
                                          : published_range(query, link_share_of_usual);
  if (!range) return "the link to the host is not known";
  range->low *= size_factor(bytes, range->low, copy_cost_ns);
  if (query.value() >= range->low || !range->limit || !link) return *range;

  // A board fixes its cards' own links, but any other card may rightly sit in a slower slot.
  if (!stated && !query.card->has_board_fabric()) {
    return fmt::format("it is low for {}, but the file does not say which slot the card is in",
                       range->limit->basis);
  }
  // AWS's H100s link at PCIe 5.0 x16 to a switch whose own link is PCIe 4.0 x8.
  const Link trained = host_link(query.device).value_or(*link);
  const bool is_own_link_sound =
      trained.generation >= link->generation && trained.width >= link->width;
  if (is_own_link_sound && is_path_hidden(query.device, query.value()) &&
      query.fastest_host_copy < range->low) {
    return UndecidedLoss{fmt::format(
        "it is low for {}, but no copy of any card is faster, and the path to the host is hidden "
        "and may be narrower",
        range->limit->basis)};
  }
  return *range;
}

Band peer_band(const BandQuery& query) {
  const double bytes = usable_number(query.result.params, param::bytes);
  if (bytes > 0 && bytes < 32 * MiB) return copy_too_small;
  const std::optional<Limit> link = board_link(query);
  const bool has_switch = link && query.card->fabric == reference::Fabric::nvswitch;
  std::optional<HealthyRange> range = published_range(query, link_share_of_usual);
  // Copy engines reach 83 to 92% of NVLink.
  if (!range && link && has_switch) range = range_below(*link, 0.75, Unit::gigabytes);
  if (!range) return depends_on_topology;

  range->low *= size_factor(bytes, range->low, copy_cost_ns);
  range->limit = link;
  return link && has_switch ? allowing_for_small_boards(query, *range, link->value) : *range;
}

Band all_reduce_band(const BandQuery& query) {
  const Result& result = query.result;
  const double bytes = usable_number(result.params, param::bytes);
  const auto cards = static_cast<double>(query.cards_in_run);
  // Someone who types one figure for a machine means all its cards.
  const double ranks =
      result.params.number(param::ranks).value_or(result.source == "sheet" ? cards : 0);
  if (bytes > 0 && bytes < 128 * MiB) return "the array is too small to show the fabric's rate";
  if (ranks > 8 || usable_number(result.params, param::nodes) > 1) {
    if (const auto range = network_range(query.run, result)) return *range;
    return "it depends on the network, and is " + network_that_suits(query.value());
  }
  const std::optional<Limit> link = board_link(query);
  const bool has_switch = link && query.card->fabric == reference::Fabric::nvswitch;
  const AllReduceChoice choice = all_reduce_choice(query.device);
  const bool is_users = query.has_users_figure() && (ranks == 8 || ranks == cards);

  // The table's figures are of a whole board. Fewer cards gain nothing from summing in the switch.
  std::optional<HealthyRange> range;
  if (is_users || (ranks == 8 && (!has_switch || choice.algorithm == AllReduceAlgorithm::any))) {
    range = published_range(query, link_share_of_usual);
  }
  if (!range && link && has_switch && ranks >= 2) {
    // Rings over eight H100s reach from 73% of NVLink's rate.
    range = range_below(*link, ranks == 2 ? 0.56 : 0.64, Unit::gigabytes);
    range->limit.reset();  // Bus bandwidth is a convention, and can exceed the link's rate.
  }
  if (!range) return depends_on_topology;
  // Within a node a tree is a chain, which sends the whole array up and then down again.
  if (choice.algorithm == AllReduceAlgorithm::tree && !is_users) range->low /= 2;

  // The fixed cost that fits nccl-tests' curves on the A100, the H100 and the GB200.
  range->low *= size_factor(bytes, range->low, 80'000);
  return link && ranks == 2 ? allowing_for_small_boards(query, *range, link->value) : *range;
}

}  // namespace gpubench::findings
