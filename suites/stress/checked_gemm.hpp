#pragma once

#include <cstdint>

#include "suites/gemm/product.hpp"
#include "suites/stress/error_log.hpp"

namespace gpubench {

/// A GEMM whose first result is verified against fp64. The same kernel on the same card gives the
/// same bits every time, so the device compares each later result with that one, and never waits
/// for the host.
class CheckedGemm {
 public:
  CheckedGemm(Trial& trial, const GemmProblem& problem, Product::Kind kind);

  /// Goes on with the inputs of this seed, and gives a digest of their verified result.
  std::uint64_t redraw_inputs(std::uint32_t seed);

  void enqueue(Queue& queue) const;
  /// Waits, and throws WrongAnswer if any result so far has differed.
  void verify() const;

  const Product& product() const { return gemm_; }

 private:
  void keep_verified_result();

  DeviceContext& context_;
  Product gemm_;
  Buffer reference_;
  ErrorLog log_;
  CheckingKernel compare_;
};

}  // namespace gpubench
