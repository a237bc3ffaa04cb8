#pragma once

#include <string>

#include "report/render/document.hpp"
#include "report/verdict/history/review.hpp"

namespace gpubench::history {

/// `brief` keeps to about one screen.
doc::Document document_of(const Review& review, Format format, bool brief);
std::string json_of(const Review& review);
std::string csv_of(const Review& review);

/// A chart for each key figure, and for other cases that changed.
void add_timelines(doc::Document& document, const Review& review, const Machine& machine);

}  // namespace gpubench::history
