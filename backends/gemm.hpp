#pragma once

#include <functional>
#include <vector>

#include "backends/queue.hpp"
#include "core/fields.hpp"
#include "core/number_type.hpp"

namespace gpubench {

/// `batch` products C = A B, with A m x k and C m x n. Matrices are row-major and densely packed,
/// one after another, and C holds `product_type(type)`.
struct GemmProblem {
  NumberType type = NumberType::fp32;
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;
  std::size_t batch = 1;
  /// Of fp8: the sums stay in the tensor cores' short accumulators, and are never added up in fp32.
  bool fast_accumulation = false;
  /// Of a block-scaled type, in the layout of suites/gemm/block_scales.hpp. They must outlive a
  /// plan.
  const Buffer* a_scales = nullptr;
  const Buffer* b_scales = nullptr;

  double operations() const {
    return 2 * static_cast<double>(m * n) * static_cast<double>(k * batch);
  }
};

/// One way to compute a problem.
struct GemmAlgorithm {
  Fields choices;  ///< What tells it from the others, in this process and in later ones.
  std::function<void(Queue&, const Buffer& a, const Buffer& b, const Buffer& c)> run;
};

/// What an implementation offers for a problem.
struct GemmPlan {
  bool b_transposed = false;  ///< B is stored n x k instead of k x n.
  NumberType accumulator = NumberType::fp32;
  std::vector<GemmAlgorithm> algorithms;
  Fields details;
};

}  // namespace gpubench
