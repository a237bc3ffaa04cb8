#pragma once

#include <optional>

#include "core/result.hpp"

/// The way from a card's own link up to the root port, whose narrowest hop bounds a copy.
///
/// Hypervisors and Thunderbolt make up the rates of their hops. So each function takes the `rate`
/// of a copy that was measured, and passes over a hop that it has outrun.
namespace gpubench::findings {

/// The uplink with the lowest rate, if that is below the rate of `own`.
std::optional<Uplink> narrowest_uplink(const DeviceInfo& device, const Link& own, double rate);

/// The same, as the hops should have trained. Only a complete path says what that is.
std::optional<Uplink> narrowest_capable_uplink(const DeviceInfo& device, const Link& own,
                                               double rate);

/// The link that a card would have under load: an idle one drops its speed.
Link when_awake(Link link);

/// Of the narrowest hop from a device up to its root port. Nothing when its own link is unknown.
std::optional<Limit> path_limit(const CardSlot& card);
std::optional<Limit> path_limit(const Nic& nic);

/// Whether there may be a narrower hop than any that was recorded.
bool is_path_hidden(const DeviceInfo& device, double rate);

}  // namespace gpubench::findings
