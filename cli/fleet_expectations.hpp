#pragma once

#include <string>

#include "report/verdict/fleet/review.hpp"

namespace gpubench {

/// One `--expect` of `fleet` or `network`: a rate, a host list, or a file with one. Throws
/// UsageError.
void add_fleet_expectation(const std::string& argument, fleet::ReviewOptions& asked);

}  // namespace gpubench
