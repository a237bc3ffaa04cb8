#pragma once

#include <functional>
#include <vector>

#include "cli/setup/inventory.hpp"
#include "cli/setup/profile.hpp"

namespace gpubench {

/// The reason of a case that a budget left no time for.
constexpr const char* left_out_for_budget = "left out, to keep to the --budget";

/// Whether points are added to the latency curve, around the steps that it shows so far. A run that
/// is to be set against another, case by case, keeps to its plan.
enum class Ladders : bool { as_planned, refined };

/// Measures a planned run through workers, and gives it with its figures. A worker that crashes or
/// hangs costs one case. `save` gets the incomplete run now and then, on any thread.
/// `run_label` is as for Progress.
Run supervise(const Run& planned, const std::vector<FoundDevice>& devices, const Profile& profile,
              const std::function<void(Run)>& save, const std::string& run_label = "",
              Ladders ladders = Ladders::as_planned);

/// The others of `devices` that one worker can reach together with `device`.
std::vector<FoundDevice> peers_of(const FoundDevice& device,
                                  const std::vector<FoundDevice>& devices);

/// It must be one of them.
const FoundDevice& device_with_id(const std::vector<FoundDevice>& devices, const std::string& id);

}  // namespace gpubench
