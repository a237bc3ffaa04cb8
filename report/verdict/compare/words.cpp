#include "report/verdict/compare/words.hpp"

namespace gpubench::compare {

std::string span_text(double low, double high, double value, Unit unit) {
  const std::string text = format_interval(low, high, value, unit);
  return text == format_interval(low, low, value, unit) ? "" : text;
}

std::string ratio_text(const Ratio& ratio, bool with_interval) {
  const Estimate it = ratio.estimate();
  std::string text = format_figure(it.value, Unit::ratio);
  if (!with_interval || !it.low || !it.high) return text;
  const std::string interval = span_text(*it.low, *it.high, it.value, Unit::ratio);
  return interval.empty() ? text : text + " (" + interval + ")";
}

std::string judged_text(const Ratio& ratio, bool with_interval) {
  if (ratio.outcome == RatioOutcome::other_method) {
    return ratio_text(ratio, false) + " other method";
  }
  return ratio_text(ratio, with_interval) + (ratio.is_judged() ? " " + name_of(ratio.outcome) : "");
}

std::string figure_name(const Case& it) { return it.key ? it.key->title : case_text(it); }

std::string figure_text(const Case& it, double value) {
  if (it.derived_unit.empty()) return format_figure(value, it.unit);
  return format_number(value) + " " + it.derived_unit;
}

std::string case_text(const Case& it, const Fields& sizes) {
  const Fields best = it.role == Role::best_implementation ? Fields{{"impl", "best"}} : Fields{};
  return describe(Result{.benchmark = it.benchmark, .params = best.with(it.setting).with(sizes)});
}

}  // namespace gpubench::compare
