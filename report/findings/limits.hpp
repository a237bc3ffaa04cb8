#pragma once

#include <optional>

#include "core/result.hpp"
#include "report/reference/card.hpp"

namespace gpubench::findings {

struct PhysicalLimit {
  Limit limit;
  double most_plausible = 0;  ///< The limit with its margin. A figure above this is implausible.
};

std::optional<PhysicalLimit> physical_limit_of(const DeviceInfo& device, const Result& result);

/// One direction of a PCIe link, after line coding. Its value is zero for a link that is unknown.
Limit pcie_limit(int generation, int width);
inline Limit pcie_limit(const Link& link) { return pcie_limit(link.generation, link.width); }

/// The link, when copies from the host cross it.
std::optional<Link> host_link(const DeviceInfo& device);

/// The generation and width that the link should have trained to.
std::optional<Link> capable_link(const DeviceInfo& device);

/// From the user's own file, the bus, or else from the card's row, which may be null.
std::optional<Limit> memory_peak(const DeviceInfo& device, const reference::Card* card);

/// Whether so many bytes are too many for the device's caches to matter much.
bool is_beyond_cache(const DeviceInfo& device, double bytes);

}  // namespace gpubench::findings
