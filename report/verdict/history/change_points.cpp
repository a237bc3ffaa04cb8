#include "report/verdict/history/change_points.hpp"

#include <algorithm>
#include <cmath>

#include "report/verdict/history/pelt.hpp"
#include "report/verdict/history/segment.hpp"
#include "report/verdict/history/sign_test.hpp"

namespace gpubench::history {
namespace {

/// The segments of one series, while those that chance can explain are merged away.
class Segmentation {
 public:
  struct Rules {
    const NoiseModel& noise;
    double level;
    double least_change;
  };

  Segmentation(std::span<const double> series, std::span<const std::size_t> suspects, Rules rules)
      : series_{series}, suspects_{suspects}, rules_{rules}, sigma_{sigma_of_series(series)} {
    std::vector<std::size_t> starts = segment_starts(series, sigma_);
    starts.push_back(series.size());
    for (std::size_t i = 1; i < starts.size(); ++i) {
      segments_.push_back(fit(starts[i - 1], starts[i]));
    }
    do {
      for (std::size_t i = 1; i < segments_.size(); ++i) redate(segments_[i - 1], segments_[i]);
    } while (merge_weakest());
  }

  std::vector<ChangePoint> changes() const {
    std::vector<ChangePoint> found;
    for (std::size_t i = 0; i < segments_.size(); ++i) {
      const Segment& it = segments_[i];
      const bool steps = i > 0 && is_step(segments_[i - 1], it);
      if (steps) {
        found.push_back(
            {ChangeKind::step, it.begin, it.begin, segments_[i - 1].at(it.begin), it.level});
      }
      if (it.slope == 0) continue;
      // Level runs that lead into a drift are evidence for it too.
      const bool bends = i > 0 && !steps && segments_[i - 1].slope == 0;
      const std::size_t from =
          it.begin - (bends ? std::min(it.size(), segments_[i - 1].size()) : 0);
      const ChangePoint drift{ChangeKind::drift, bends ? it.begin : it.begin + 1, it.end - 1,
                              bends ? segments_[i - 1].level : it.level, it.at(it.end - 1)};
      // Noise that lingers from run to run looks like a small drift, so that needs more evidence.
      const double size = std::abs(drift.after - drift.before);
      const double level = size > 5 * sigma_ ? rules_.level / 2 : rules_.level * 1e-4;
      if (size >= rules_.least_change &&
          mann_kendall_p(series_.subspan(from, it.end - from)) < level) {
        found.push_back(drift);
      }
    }
    return found;
  }

 private:
  Segment fit(std::size_t begin, std::size_t end) const {
    return fit_segment(series_, begin, end, sigma_);
  }

  /// Moves the boundary to where the two fits are likeliest with heavy tails.
  void redate(Segment& left, Segment& right) const {
    constexpr double suspects_credit = 4;  // Odds of about seven to one.
    std::size_t best = right.begin;
    double least = INFINITY;
    double loss = 0;
    for (std::size_t start = left.begin + 2; start + 2 <= right.end; ++start) {
      const double value = series_[start - 1];
      loss += robust_loss((value - left.at(start - 1)) / sigma_) -
              robust_loss((value - right.at(start - 1)) / sigma_);
      const double score =
          loss - (std::ranges::binary_search(suspects_, start) ? suspects_credit : 0);
      if (score < least) best = start;
      least = std::min(least, score);
    }
    if (best == right.begin) return;
    left = fit(left.begin, best);
    right = fit(best, right.end);
  }

  /// The runs of a segment that are near one of its ends, as if they were all at that end.
  std::vector<double> runs_near(const Segment& it, std::size_t boundary, bool along_slope) const {
    const std::size_t count = std::min<std::size_t>(it.size(), 40);
    const std::size_t first = boundary == it.end ? it.end - count : it.begin;
    std::vector<double> values;
    for (std::size_t i = first; i < first + count; ++i) {
      values.push_back(series_[i] + (along_slope ? it.at(boundary) - it.at(i) : 0));
    }
    return values;
  }

  /// A line fits a burst of outliers at the end of a level segment too. Unless the trend is beyond
  /// doubt, a step must therefore also show without it.
  bool is_step(const Segment& left, const Segment& right) const {
    // The boundary could have been at any run, but a change in the environment is at only a few.
    const bool is_suspect = std::ranges::binary_search(suspects_, right.begin);
    const std::size_t places =
        is_suspect ? std::min(2 * suspects_.size(), series_.size()) : series_.size();
    const double level = rules_.level / static_cast<double>(places);
    const auto passes = [&](bool along_slopes) {
      const StepTest test{.noise = rules_.noise,
                          .sigma = sigma_,
                          .series_size = series_.size(),
                          .least_change = rules_.least_change,
                          .from_lines = along_slopes};
      return test.p_value(runs_near(left, right.begin, along_slopes),
                          runs_near(right, right.begin, along_slopes)) < level;
    };
    const auto is_sure = [&](const Segment& it) {
      return it.slope == 0 || mann_kendall_p(series_.subspan(it.begin, it.size())) < 1e-4;
    };
    if (left.slope == 0 && right.slope == 0) return passes(false);
    return passes(true) && ((is_sure(left) && is_sure(right)) || passes(false));
  }

  /// Whether a drift begins, ends or turns round there.
  bool is_bend(const Segment& left, const Segment& right) const {
    if ((left.slope == 0 && right.slope == 0) || left.slope * right.slope > 0) return false;
    return std::min(left.size(), right.size()) >= least_runs &&
           fit(left.begin, right.end).loss > left.loss + right.loss + slope_penalty;
  }

  /// A burst of outliers beside a real step must go before the step is judged, so of neighbouring
  /// boundaries that fail, only the one at the shortest segment goes in each pass.
  bool merge_weakest() {
    constexpr std::size_t holds = SIZE_MAX;
    std::vector<std::pair<std::size_t, double>> strength(segments_.size() + 1, {holds, 0});
    for (std::size_t i = 1; i < segments_.size(); ++i) {
      const Segment& left = segments_[i - 1];
      const Segment& right = segments_[i];
      if (is_step(left, right) || is_bend(left, right)) continue;
      strength[i] = {std::min(left.size(), right.size()),
                     std::abs(left.at(right.begin) - right.level)};
    }
    std::vector<Segment> merged{segments_.front()};
    for (std::size_t i = 1; i < segments_.size(); ++i) {
      if (strength[i].first != holds && strength[i] < strength[i - 1] &&
          strength[i] <= strength[i + 1]) {
        merged.back() = fit(merged.back().begin, segments_[i].end);
      } else {
        merged.push_back(segments_[i]);
      }
    }
    std::swap(merged, segments_);
    return segments_.size() < merged.size();
  }

  std::span<const double> series_;
  std::span<const std::size_t> suspects_;
  Rules rules_;
  double sigma_;
  std::vector<Segment> segments_;
};

}  // namespace

// By Bonferroni's rule, a history has a false step or a false drift at most once in 100 each.
ChangeFinder::ChangeFinder(std::span<const std::vector<double>> all_series, double tolerance)
    : noise_{all_series},
      level_{0.01 / static_cast<double>(std::max<std::size_t>(all_series.size(), 1))},
      least_change_{std::log1p(tolerance)} {}

std::vector<ChangePoint> ChangeFinder::find(std::span<const double> series,
                                            std::span<const std::size_t> suspects) const {
  if (series.size() < least_runs) return {};
  return Segmentation{series, suspects, {noise_, level_, least_change_}}.changes();
}

}  // namespace gpubench::history
