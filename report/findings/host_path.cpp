#include "report/findings/host_path.hpp"

#include <algorithm>
#include <vector>

#include "report/findings/limits.hpp"

namespace gpubench::findings {
namespace {

double rate_of(const Link& link) { return pcie_limit(link).value; }

bool is_outrun(const Uplink& hop, double rate) { return rate > 1.05 * rate_of(hop.link); }

std::optional<Uplink> narrowest_of(const std::vector<Uplink>& hops, const Link& own) {
  if (hops.empty()) return std::nullopt;
  const Uplink narrowest =
      std::ranges::min(hops, {}, [](const Uplink& hop) { return rate_of(hop.link); });
  return rate_of(narrowest.link) < rate_of(own) ? std::optional{narrowest} : std::nullopt;
}

std::vector<Uplink> believable_uplinks(const DeviceInfo& device, double rate) {
  std::vector<Uplink> hops = device.pci_path.uplinks;
  std::erase_if(hops,
                [&](const Uplink& hop) { return rate_of(hop.link) == 0 || is_outrun(hop, rate); });
  return hops;
}

Limit narrowest_limit(const PciPath& path, const Link& own) {
  const std::optional<Uplink> uplink = narrowest_of(path.uplinks, own);
  return pcie_limit(uplink && rate_of(uplink->link) > 0 ? uplink->link : own);
}

}  // namespace

Link when_awake(Link link) {
  link.generation = std::max(link.generation, link.max_generation);
  return link;
}

std::optional<Limit> path_limit(const CardSlot& card) {
  if (!card.link) return std::nullopt;
  return narrowest_limit(card.path, when_awake(*card.link));
}

std::optional<Limit> path_limit(const Nic& nic) {
  if (!nic.link) return std::nullopt;
  return narrowest_limit(nic.path, *nic.link);
}

std::optional<Uplink> narrowest_uplink(const DeviceInfo& device, const Link& own, double rate) {
  return narrowest_of(believable_uplinks(device, rate), own);
}

std::optional<Uplink> narrowest_capable_uplink(const DeviceInfo& device, const Link& own,
                                               double rate) {
  std::vector<Uplink> hops = believable_uplinks(device, rate);
  if (device.pci_path.complete) {
    for (Uplink& hop : hops) {
      hop.link.generation = std::max(hop.link.generation, hop.link.max_generation);
      hop.link.width = std::max(hop.link.width, hop.link.max_width);
    }
  }
  return narrowest_of(hops, own);
}

bool is_path_hidden(const DeviceInfo& device, double rate) {
  return !device.pci_path.complete ||
         believable_uplinks(device, rate).size() < device.pci_path.uplinks.size();
}

}  // namespace gpubench::findings
