#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "core/result.hpp"

namespace gpubench::findings {

/// Windows of a long case in which the rate was far below its usual one.
struct Collapse {
  std::size_t first = 0;
  std::size_t count = 0;
  double start_seconds = 0;
  double seconds = 0;
  double usual = 0;        ///< What the best fifth of the windows reach.
  bool is_sudden = false;  ///< The rate fell within two windows, after the device had warmed up.

  std::span<const double> of(std::span<const double> column) const {
    return column.subspan(first, count);
  }
};

/// The longest one in the case's trace, which may still be growing.
std::optional<Collapse> find_collapse(const DeviceInfo& device, const Result& result);

/// Time that a long case lost in pieces, none of which need be a collapse.
struct LostTime {
  double wall_seconds = 0;
  std::size_t slow_windows = 0;  ///< Far below the usual rate.
  double slow_seconds = 0;
  double slowest_share = 1;
  /// By how much windows overran their length. The rate is of the GEMMs alone, so a device that
  /// freezes during a copy or a check shows only here.
  double frozen_seconds = 0;
};

LostTime find_lost_time(const DeviceInfo& device, const Result& result);

/// The share of its rate that a healthy device keeps under a long load.
double least_lasting_share(const DeviceInfo& device);

}  // namespace gpubench::findings
