#pragma once

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

/// A score is a figure's logarithm, with the sign that makes more better. A gain is a difference
/// of scores, new minus old.
namespace gpubench {

inline double score_of(double value, Better better) {
  // A file may hold a zero, and every ratio must stay finite.
  const double logarithm = std::log(std::clamp(value, 1e-12, 1e24));
  return better == Better::lower ? -logarithm : logarithm;
}

/// new / old - 1, in the figure's own unit.
inline double change_of(double gain, Better better) {
  return std::expm1(better == Better::lower ? -gain : gain);
}

/// The share by which a rate fell or a time rose.
inline double loss_of(double gain, Better better) {
  return better == Better::lower ? change_of(gain, better) : -change_of(gain, better);
}

/// The share of its speed that a case lost, where its figure changed by `change`.
inline double speed_lost(double change, Better better) {
  return better == Better::lower ? change / (1 + change) : -change;
}

}  // namespace gpubench
