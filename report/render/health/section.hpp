#pragma once

#include <string>

#include "core/result.hpp"
#include "report/render/document.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench::health {

/// The verdict in one sentence, which starts with PASS, FAIL or INCONCLUSIVE.
std::string summary_of(const Assessment& assessment);

/// The verdict, each problem with its next step, the notes, and what could not be judged.
void add_verdict(doc::Document& document, const Assessment& assessment);

/// For each model, the spread of each key figure over its cards, beside the healthy range.
void add_figure_table(doc::Document& document, const Assessment& assessment);

/// What each card went through in the run's burn-in. It adds nothing to a run without one.
void add_burn_table(doc::Document& document, const Run& run);

}  // namespace gpubench::health
