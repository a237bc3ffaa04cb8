#pragma once

#include <functional>
#include <optional>

#include "cli/setup/measure_options.hpp"
#include "core/result.hpp"

namespace gpubench {

/// Diagnoses the drivers, measures the key figures on all cards, and then burns them in, if asked
/// to. The doctor's faults are recorded with the run, which has no devices when none is usable.
/// `save` gets the run so far during a burn-in. Throws NoDeviceError only when --device names none.
Run run_checkup(MeasureOptions options, const std::vector<std::string>& expectations,
                std::optional<double> burn_seconds, const std::function<void(const Run&)>& save);

}  // namespace gpubench
