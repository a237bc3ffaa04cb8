#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "report/verdict/history/noise.hpp"

/// Steps and drifts in a series. PELT proposes segments, and each change must then pass a test
/// whose level is shared among all the series of the history.
/// docs/internals/statistics.md has the method.
namespace gpubench::history {

inline constexpr const char* method_name =
    "PELT, with a sign test for steps and the Mann-Kendall test for drifts";

/// With fewer, a step cannot be told from an outlier.
inline constexpr std::size_t least_runs = 5;

enum class ChangeKind : std::uint8_t { step, drift };
constexpr auto names_of(ChangeKind /*tag*/) { return std::array{"step", "drift"}; }

/// Places and levels are those of the series.
struct ChangePoint {
  ChangeKind kind = ChangeKind::step;
  std::size_t first = 0;  ///< The first run that shows it. Never 0.
  std::size_t last = 0;   ///< Of a drift, the last.
  double before = 0;
  double after = 0;
};

class ChangeFinder {
 public:
  /// A change of less than `tolerance`, such as 0.01, is not reported.
  ChangeFinder(std::span<const std::vector<double>> all_series, double tolerance);

  /// `suspects` are the sorted places at which the environment changed. They settle a date that the
  /// figures leave in doubt, and a step there needs less evidence.
  std::vector<ChangePoint> find(std::span<const double> series,
                                std::span<const std::size_t> suspects = {}) const;

 private:
  NoiseModel noise_;
  double level_;  ///< The chance of a false alarm that one series may have in one test.
  double least_change_;
};

}  // namespace gpubench::history
