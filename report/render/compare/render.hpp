#pragma once

#include "report/render/document.hpp"
#include "report/verdict/compare/comparison.hpp"

namespace gpubench::compare {

Formats comparison_formats();
/// A terminal gets one screen, unless `in_full`.
std::string render_comparison(const Comparison& comparison, Format format, bool in_full = false);

doc::Document comparison_document(const Comparison& comparison, Format format);
doc::Document comparison_summary(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
std::string comparison_csv(const Comparison& comparison);

}  // namespace gpubench::compare
