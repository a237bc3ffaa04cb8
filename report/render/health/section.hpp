#pragma once

#include <span>
#include <string>

#include "report/render/document.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench::health {

/// The verdict in one sentence, which starts with PASS, FAIL or INCONCLUSIVE.
std::string summary_of(const Assessment& assessment);

/// The verdict, each problem with its next step, the notes, and what could not be judged.
void add_verdict(doc::Document& document, const Assessment& assessment);

/// For each model, the spread of each key figure over its cards, beside the healthy range.
void add_figure_table(doc::Document& document, const Assessment& assessment);

}  // namespace gpubench::health
