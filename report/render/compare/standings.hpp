#pragma once

#include "report/render/compare/render.hpp"

/// What every form of a comparison opens with.
namespace gpubench::compare {

/// One sentence, on the model, on where work should go, or else on which machine to take.
doc::Banner opening_answer(const Comparison& comparison);
/// The chart that shows it.
doc::Chart opening_chart(const Comparison& comparison);

/// The verdicts that the opening does not give.
doc::List further_verdicts(const Comparison& comparison);
/// What to know before believing any of them.
doc::List doubts_of(const Comparison& comparison);

/// A row for each machine with its health, its price and its score in each ranking, the best first.
doc::Table standings_table(const Comparison& comparison);

/// "Weights for training: Memory read 15%, ...". It names those that no machine has.
std::string weights_text(const Comparison& comparison, Workload workload);

}  // namespace gpubench::compare
