#pragma once

#include <functional>

#include "report/verdict/gate/policy.hpp"
#include "report/verdict/gate/review.hpp"

namespace gpubench::gate {

/// A loss is confirmed once so many more runs show it than do not: a sequential sign test. With
/// 15% of all runs disturbed, that blames one of 60 healthy cases in about 1 check of 1,000.
constexpr std::ptrdiff_t confirming_lead = 6;

/// About 10%, as a logarithm. Such a loss is never left open while it can be measured again.
constexpr double large_loss = 0.1;

/// A quarter. Such a loss may not stay undecided in a pass.
constexpr double gross_share = 0.25;

/// What the figures of one case say. Losses are logarithms, and positive when the new side is
/// worse.
struct Evidence {
  double loss = 0;
  double noise = 0;     ///< The standard error of `loss`.
  double margin = 0;    ///< From `loss` to its one-sided 95% bound.
  double alarm = 0;     ///< The loss that chance would explain too rarely for the whole suite.
  bool slower = false;  ///< Whether the rule holds the loss to be real, and beyond the tolerance.
  std::ptrdiff_t alarms = 0;  ///< Single runs whose loss was beyond the tolerance and `alarm`.
  bool unsettled = false;     ///< Further runs could still confirm a loss, or clear it.
  double drift = 0;           ///< The loss that other cases share, which may be the machine's.

  double lone_alarm = 0;  ///< Where noise has heavy tails, the loss that a single run must show.
  double explained = 0;   ///< What was measured beyond `loss`, and is put down to the host.
  bool host_in_the_way = false;  ///< It was too busy, or too changed, for a loss to be decided.
  bool awaits_host = false;      ///< In the last run it was not as in the baseline.
  bool has_control = false;

  /// The smallest true loss that is called slower 95 times in 100.
  double catchable(double tolerated_loss) const;
};

double tolerated_loss(double tolerance, Better better);

/// For a case that has figures on both sides. Nothing when they are too few to say anything.
using LossTest = std::function<std::optional<Evidence>(const Result& old, const Result& now,
                                                       double tolerated_loss)>;

/// All that `check` and `ab` have in common. `now` is a series.
Review judge(const Run& old, const Run& now, const Policy& policy, const LossTest& test);

/// Whether a case is judged by its figure. The others describe a device, and only have to run.
inline bool has_direction(const Result& result) {
  return result.status == Status::ok && result.better != Better::neither;
}

inline bool is_comparable(const Result& old, const Result& now) {
  return old.method == now.method && old.unit == now.unit && old.better == now.better;
}

}  // namespace gpubench::gate
