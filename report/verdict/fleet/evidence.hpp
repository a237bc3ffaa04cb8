#pragma once

#include "report/verdict/fleet/review.hpp"

namespace gpubench::fleet {

/// Fills in the gaps, the unjudged nodes and the smallest loss of a review that has its problems.
void account_for_evidence(Review& review, const ReviewOptions& asked);

}  // namespace gpubench::fleet
