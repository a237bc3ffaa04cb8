#pragma once

#include <cstdint>
#include <deque>

#include "suites/compute/screen.hpp"
#include "suites/stress/checked_gemm.hpp"

namespace gpubench {

/// Takes a burn-in through every type, since cards with faulty arithmetic have passed in bf16.
/// Each turn has fresh inputs. They and the algorithms depend only on the turn's number, so that
/// like cards give the same bits in the same turn.
class Rotation {
 public:
  /// Its products have a quarter of the sides of `usual`, so that all of them fit beside that one.
  Rotation(Trial& trial, const GemmProblem& usual);

  /// Goes on to the next type, and lets the multiprocessors vote on one. Gives a digest of the
  /// GEMM's result.
  std::uint32_t start_turn();

  /// Repeats this turn's GEMM, at least once, and verifies every result.
  void run_for(double seconds);

 private:
  const CheckedGemm& current() const { return gemms_[(turns_ - 1) % gemms_.size()]; }

  Trial& trial_;
  std::deque<CheckedGemm> gemms_;
  std::deque<Screen> screens_;
  std::uint32_t turns_ = 0;
  std::size_t products_ = 0;
};

}  // namespace gpubench
