#pragma once

#include <string>

#include "report/render/document.hpp"
#include "report/verdict/fleet/review.hpp"

namespace gpubench::fleet {

/// The verdict and its reasons, in a sentence or two.
std::string summary_of(const Review& review);

/// When `brief`, each list and table keeps only its most telling rows. A page folds the others.
doc::Document document_of(const Review& review, bool brief, Format format = Format::table);

std::string json_of(const Review& review);
/// What `network` measured, as a result file with the keys of its verdict.
std::string result_json_of(const Run& run, const Review& review);
std::string csv_of(const Review& review);
std::string junit_of(const Review& review);

}  // namespace gpubench::fleet
