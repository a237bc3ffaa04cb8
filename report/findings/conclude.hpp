#pragma once

#include "core/result.hpp"

namespace gpubench {

/// Gives each `ok` result its physical limit, where that is known, and rejects a figure that is
/// clearly above it as implausible.
void apply_limits(Run& run);

/// For a stored run: adds the limits that today's reference table knows, and rejects nothing.
void add_missing_limits(Run& run);

/// Those of the run's findings that bear on its health, drawn afresh.
std::vector<Finding> health_findings(const Run& run);

/// Replaces the run's findings with those that its results support. A stored finding stays when no
/// fresh one has its device and id.
void draw_findings(Run& run);

/// What the machine around the cards shows. These are drawn afresh for each verdict, and not
/// stored.
std::vector<Finding> machine_findings(const Run& run);

}  // namespace gpubench
