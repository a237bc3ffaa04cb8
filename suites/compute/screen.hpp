#pragma once

#include <vector>

#include "suites/compute/tile_product.hpp"

namespace gpubench {

/// Looks for silent errors in one type of one kind of unit. Defective cards have failed in only one
/// type, or only over one range of magnitudes, and by less than any error bound ("SDCs in the
/// Wild", OSDI 2026). So the inputs use every bit of their significands, and the units vote.
class Screen {
 public:
  Screen(Trial& trial, const TileForm& form);

  /// Computes fresh inputs of each range of magnitudes. Throws as TileProduct::verify does.
  void run();

  std::size_t sums_compared() const { return sums_compared_; }
  std::size_t units_seen() const { return product_.units_seen(); }

 private:
  Trial& trial_;
  TileProduct product_;
  std::size_t sums_compared_ = 0;
};

/// The fastest form of each type, on the vector units and on the tensor cores.
std::vector<TileForm> screened_forms(const DeviceInfo& device);

}  // namespace gpubench
