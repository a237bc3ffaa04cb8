#pragma once

#include "report/render/document.hpp"
#include "report/verdict/fleet/review.hpp"

/// The figures of a review, as tables of at most `rows` rows and as distributions.
namespace gpubench::fleet {

void add_headlines(doc::Document& document, const Group& group, std::size_t rows);
void add_shifts(doc::Document& document, const Rollout& rollout, std::size_t rows);

/// Says how many rows were left out, if any.
void add_rest(doc::Document& document, std::size_t all, std::size_t rows);

}  // namespace gpubench::fleet
