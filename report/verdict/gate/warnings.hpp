#pragma once

#include "report/verdict/gate/review.hpp"

namespace gpubench::gate {

/// What the verdict's cases leave unsaid, the gravest first: a waived wrong answer, a broken timer,
/// changed methods, errors that the new side does not record.
std::vector<std::string> warnings_of(const Review& verdict);

/// Of the cases whose digest differs from the old side's.
void note_changed_bits(Review& verdict);

}  // namespace gpubench::gate
