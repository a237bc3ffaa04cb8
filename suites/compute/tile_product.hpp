#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "suites/compute/tile_forms.hpp"
#include "suites/harness/trial.hpp"

namespace gpubench {

/// One small product, which every multiprocessor computes by itself.
///
/// Healthy units give the same bits, whatever the instruction's rounding, so they can vote. That
/// finds an error in the last bit, which no error bound could. The host then checks only the
/// majority.
class TileProduct {
 public:
  /// Gives the element of A or of B at a row and a step along k. It is rounded to the form's type.
  using Elements = std::function<double(std::size_t row, std::size_t step)>;

  TileProduct(Trial& trial, TileForm form, std::size_t blocks, std::uint32_t passes);

  void set_inputs(const Elements& a, const Elements& b);
  void enqueue(Queue& queue) const;
  void spoil();

  /// Throws WrongAnswer, which names the units and the bits that differ from the majority's, or
  /// says that the majority is off by more than `tolerance` times the sum of its terms' magnitudes.
  /// An untried form is skipped instead, unless the majority is right. `inputs` describes them.
  void verify(double tolerance, const std::string& inputs);

  const TileForm& form() const { return form_; }
  std::size_t sums() const { return teams_ * form_.sums(); }
  double operations() const;
  /// The multiprocessors that have taken part so far. Zero where the driver does not tell them
  /// apart.
  std::size_t units_seen() const { return units_seen_.size() > 1 ? units_seen_.size() : 0; }

 private:
  using Tile = std::span<const std::byte>;

  /// What is wrong with a team's sums. Empty when nothing is.
  std::string fault_in(Tile sums, double tolerance) const;
  void fail_as_a_whole(const std::string& fault) const;
  void hold_vote(std::span<const std::uint32_t> units, double tolerance, const std::string& inputs);

  Trial& trial_;
  TileForm form_;
  Grid grid_;
  std::uint32_t passes_;
  std::size_t teams_;
  const Kernel& kernel_;
  Buffer a_;
  Buffer b_;
  Buffer sums_;
  Buffer units_;
  std::vector<double> a_values_;
  std::vector<double> b_values_;
  std::set<std::uint32_t> units_seen_;
};

}  // namespace gpubench
