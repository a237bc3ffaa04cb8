#pragma once

#include "report/verdict/health/assessment.hpp"

namespace gpubench::health {

/// Fills in what could not be judged, the gaps in what the run owed, and the smallest loss that its
/// figures could have shown. A complete run owes only the cases that it lists.
void account_for_evidence(Assessment& assessment);

}  // namespace gpubench::health
