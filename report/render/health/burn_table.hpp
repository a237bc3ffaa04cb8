#pragma once

#include "core/result.hpp"
#include "report/render/document.hpp"

namespace gpubench::health {

/// What each card went through in the run's burn-in. It adds nothing to a run without one.
void add_burn_table(doc::Document& document, const Run& run);

}  // namespace gpubench::health
