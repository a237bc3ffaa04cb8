#pragma once

#include "report/verdict/gate/review.hpp"

namespace gpubench::gate {

/// Fills in the gaps and the smallest loss of a review that has its cases. A case that is merely
/// too noisy to be called the same is no gap.
void account_for_evidence(Review& review);

/// For `--strict`: now it is.
void require_every_case(Review& review);

/// A copy counts for both its cards, and a collective for all.
bool involves(const Result& result, const DeviceInfo& device);

}  // namespace gpubench::gate
