#pragma once

#include "cli/setup/inventory.hpp"
#include "cli/setup/measure_options.hpp"
#include "cli/setup/selection.hpp"
#include "report/read/shapes.hpp"

namespace gpubench {

/// What the user asked for, checked before any driver is touched.
struct RunConfig {
  Profile profile;
  Selected benchmarks;
  Coverage coverage;
  std::vector<ListedShape> shapes;
  std::optional<Run> replayed;
  std::optional<bool> parallel;  ///< Left to the devices when empty.
};

/// Throws UsageError.
RunConfig read_config(const MeasureOptions& options);

/// Every case on every device, not yet measured.
std::vector<Result> plan_all_cases(const RunConfig& config, const Host& host,
                                   const std::vector<FoundDevice>& devices);

}  // namespace gpubench
