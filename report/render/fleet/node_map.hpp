#pragma once

#include "report/render/document.hpp"
#include "report/verdict/fleet/review.hpp"

namespace gpubench::fleet {

/// A square for each card of each node, with those that have a problem marked.
doc::Chart node_map(const Review& review);

}  // namespace gpubench::fleet
