#pragma once

#include "report/render/compare/render.hpp"

/// What every form of a comparison opens with.
namespace gpubench::compare {

/// The verdict to buy on, the others unless `only_first`, and what to know before believing them.
void add_verdicts(doc::Document& document, const Comparison& comparison, bool only_first);

/// A row for each machine with its health, its price and its score in each ranking, the best first.
doc::Table standings_table(const Comparison& comparison);

/// "Weights for training: Memory read 15%, ...". It names those that no machine has.
std::string weights_text(const Comparison& comparison, Workload workload);

}  // namespace gpubench::compare
