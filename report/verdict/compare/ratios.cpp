#include "report/verdict/compare/ratios.hpp"

#include "report/verdict/compare/offers.hpp"

namespace gpubench::compare {
namespace {

RatioOutcome outcome_of(const Ratio& ratio) {
  const double gain = std::log(ratio.value);
  if (gain > std::max(ratio.below, ratio.noise)) return RatioOutcome::better;
  return -gain > std::max(ratio.above, ratio.noise) ? RatioOutcome::worse : RatioOutcome::tie;
}

std::vector<Mean> means_of_suite(const Cases& cases, std::size_t columns) {
  std::vector<std::size_t> counts(columns);
  for (std::size_t i = 1; i < columns; ++i) counts[i] = shared_cases(cases, i, 0).size();
  const std::size_t most = std::ranges::max(counts);
  const auto is_sparse = [&](std::size_t column) { return 2 * counts[column] < most; };

  Cases common = cases;
  for (std::size_t i = 1; i < columns; ++i) {
    if (!is_sparse(i)) common = shared_cases(common, i, 0);
  }
  std::vector<Mean> means(columns);
  for (std::size_t i = 1; i < columns; ++i) {
    const bool own_cases = is_sparse(i) || common.empty();
    const Cases shared = shared_cases(own_cases ? cases : common, i, 0);
    const std::vector<double> alike(shared.size(), 1 / static_cast<double>(shared.size()));
    means[i] = mean_of(shared, alike, i, 0);
    means[i].own_cases = own_cases && means[i].cases > 0;
  }
  return means;
}

}  // namespace

LogInterval log_interval_of(const Estimate& figure) {
  if (!figure.low || !figure.high) return {};
  const LogInterval interval{std::log(figure.value / *figure.low),
                             std::log(*figure.high / figure.value), true};
  const bool is_sound =
      interval.below >= 0 && interval.above >= 0 && std::isfinite(interval.below + interval.above);
  return is_sound ? interval : LogInterval{};
}

double noise_of(const Result& result, const DeviceInfo& device) {
  // A healthy card stays up to a third below its peaks.
  if (result.source == published_peak_source) return std::log(1.5);
  // It may sustain a fifth less than a burst, and exceed a pass mark by as much.
  if (result.source == published_burst_source || result.source == pass_mark_source) {
    return std::log(1.25);
  }

  // Rounds follow each other within minutes, so an interval misses what drifts from day to day. A
  // CPU also shares its cores with the system, and its figures move by up to a fifth.
  const bool is_vouched_for =
      result.method != 0 &&
      log_interval_of({result.value.value_or(0), result.low, result.high}).known;
  if (device.is_real_accelerator()) return std::log(is_vouched_for ? 1.02 : 1.1);
  return std::log(is_vouched_for ? 1.1 : 1.3);
}

std::optional<Ratio> ratio_of(const Case& it, std::size_t column, std::size_t reference) {
  const bool inverted = it.better == Better::lower;
  const Entry& over = it.entries[inverted ? reference : column];
  const Entry& under = it.entries[inverted ? column : reference];
  if (!over.figure || !under.figure) return std::nullopt;
  const double value = over.figure->value / under.figure->value;
  if (!std::isnormal(value) || value < 0) return std::nullopt;

  const LogInterval top = log_interval_of(*over.figure);
  const LogInterval bottom = log_interval_of(*under.figure);
  Ratio ratio{.value = value,
              .below = std::hypot(top.below, bottom.above),
              .above = std::hypot(top.above, bottom.below),
              .has_interval = top.known && bottom.known,
              .noise = std::max(over.noise, under.noise),
              .imported = over.typical().method == 0 || under.typical().method == 0};
  if (!ratio.imported && over.lineage == under.lineage &&
      over.typical().method != under.typical().method) {
    ratio.outcome = RatioOutcome::other_method;
  } else {
    ratio.outcome = it.better == Better::neither ? RatioOutcome::no_direction : outcome_of(ratio);
  }
  return ratio;
}

void take_ratios(Grid& grid) {
  for (Case& it : grid.cases) {
    for (std::size_t i = 1; i < it.entries.size(); ++i) it.entries[i].ratio = ratio_of(it, i, 0);
  }
}

Cases shared_cases(const Cases& cases, std::size_t column, std::size_t reference) {
  Cases shared = cases;
  std::erase_if(shared, [&](const Case* it) {
    const std::optional<Ratio> ratio = ratio_of(*it, column, reference);
    return it->role == Role::one_implementation || !ratio || !ratio->is_judged();
  });
  return shared;
}

Mean mean_of(const Cases& shared, const std::vector<double>& shares, std::size_t column,
             std::size_t reference) {
  Ratio sum{.has_interval = !shared.empty()};
  for (std::size_t i = 0; i < shared.size(); ++i) {
    const Ratio part = ratio_of(*shared[i], column, reference).value_or(Ratio{});
    const double weight = shares[i];
    sum.value *= std::pow(part.value, weight);
    sum.below = std::hypot(sum.below, weight * part.below);
    sum.above = std::hypot(sum.above, weight * part.above);
    sum.noise += weight * part.noise;  // Drift moves all cases together, and never averages out.
    sum.has_interval = sum.has_interval && part.has_interval;
    sum.imported = sum.imported || part.imported;
  }
  sum.outcome = outcome_of(sum);
  return {sum, shared.size()};
}

std::vector<SuiteMeans> suite_means(const Grid& grid) {
  std::vector<SuiteMeans> all;
  for (auto next = grid.cases.begin(); next != grid.cases.end();) {
    const std::string suite = next->suite();
    Cases cases;
    for (; next != grid.cases.end() && next->suite() == suite; ++next) cases.push_back(&*next);
    std::vector<Mean> means = means_of_suite(cases, grid.columns.size());
    if (std::ranges::max(means, {}, &Mean::cases).cases > 0) {
      all.push_back({suite, std::move(means)});
    }
  }
  return all;
}

}  // namespace gpubench::compare
