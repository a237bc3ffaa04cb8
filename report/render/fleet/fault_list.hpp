#pragma once

#include "report/render/document.hpp"
#include "report/verdict/fleet/review.hpp"

namespace gpubench::fleet {

/// The nodes' problems, the gravest first, each said once: one line has a node's slow cards, or all
/// the nodes that show the same. A card that has a fault is not also called slow.
doc::List fault_list(const Review& review, bool brief);

/// A line for each slow card that has none of its own there.
doc::List slow_card_list(const Review& review);

}  // namespace gpubench::fleet
