#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/setup/inventory.hpp"
#include "cli/setup/profile.hpp"
#include "core/result.hpp"

namespace gpubench {

/// Cases of one round, for one fresh worker. They are places in the run's results.
struct Job {
  std::string device;  ///< The one that the worker opens first. Cases may be those of its peers.
  int round = 0;
  std::vector<std::size_t> in_turn;  ///< Run while every other job of the stage waits.
  std::vector<std::size_t> at_once;  ///< Then run beside those of the other jobs.
  bool times_its_start = false;      ///< So nothing else may happen while its worker starts.

  std::vector<std::size_t> cases() const;
};

/// Jobs whose workers are alive together, in the order of their turns.
using Stage = std::vector<Job>;

/// Headlines run in every round, and other points in the first. With a budget, every device's key
/// figures come first, and the other points last. Cases that are already skipped do not run.
///
/// A context takes most of a second to start, so a round has one worker for each device, and one
/// for all the cases that need several devices of a driver. In a parallel run the workers start
/// together, unless their start is timed. So after the first round, it is timed on one device only.
std::vector<Stage> make_schedule(const Run& planned, const std::vector<FoundDevice>& devices,
                                 const Profile& profile);

/// Whether these devices can be measured at the same time without lowering each other's figures.
bool share_nothing(const std::vector<DeviceInfo>& devices);

}  // namespace gpubench
