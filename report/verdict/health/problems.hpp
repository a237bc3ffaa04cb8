#pragma once

#include "report/verdict/health/assessment.hpp"

namespace gpubench::health {

/// Fills in the problems and the notes, from the run's failed cases and its health findings.
void find_problems(Assessment& assessment);

/// An impossible figure in a log or a sheet is that tool's or typist's fault, and not the card's.
bool is_misreported(const Result& result);

}  // namespace gpubench::health
