#pragma once

#include <optional>
#include <span>

#include "report/verdict/gate/baseline.hpp"

namespace gpubench::gate {

/// The place of the baseline of this machine's very cards, or else of a pool of like ones. Among
/// equals, the newest.
std::optional<std::size_t> choose_baseline(std::span<const Baseline> baselines, const Host& host,
                                           std::span<const DeviceInfo> devices);

/// A pool also stands for further cards like its own. Any other baseline is left as it is.
Baseline widened_to(Baseline baseline, std::span<const DeviceInfo> devices);

}  // namespace gpubench::gate
