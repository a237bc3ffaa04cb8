#pragma once

#include "report/render/document.hpp"
#include "report/verdict/gate/baseline.hpp"
#include "report/verdict/gate/review.hpp"

namespace gpubench::gate {

Formats verdict_formats();
std::string render(const Review& verdict, Format format);
doc::Document verdict_document(const Review& verdict, Format format);

Formats baseline_formats();
/// JSON is the baseline itself. The others say what it will be able to catch.
std::string render(const Baseline& baseline, Format format);

/// "12.0 GB/s to 8.00 GB/s, -33%", with the reason and the waiver.
std::string explain(const JudgedCase& judged);

}  // namespace gpubench::gate
