#pragma once

#include "report/verdict/compare/ratios.hpp"

/// Cases and ratios, as the answer and the tables both spell them.
namespace gpubench::compare {

/// "55.1 to 55.3", or nothing where that would only look exact.
std::string span_text(double low, double high, double value, Unit unit);

/// "1.43x (1.40 to 1.46)". An interval whose ends would print alike is left out.
std::string ratio_text(const Ratio& ratio, bool with_interval);
/// The same, and "better", "worse" or "tie".
std::string judged_text(const Ratio& ratio, bool with_interval);
/// "transfer.h2d (pinned, copy)", with the sizes if they are given.
std::string case_text(const Case& it, const Fields& sizes = {});
/// A key figure's title, or else its case.
std::string figure_name(const Case& it);
/// "795 TFLOP/s", "80.0 GiB".
std::string figure_text(const Case& it, double value);

}  // namespace gpubench::compare
