// GEMM in short bursts with rests between them, which is how the highest published rates are timed.
// Back to back, as in gemm.square, a large card soon meets its power limit, and then
// runs up to a fifth slower.
#include <array>

#include "suites/gemm/axes.hpp"
#include "suites/gemm/product.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/shared/number_types.hpp"

namespace gpubench {
namespace {

void multiply_in_bursts(Trial& trial) {
  const GemmProblem problem = problem_of(trial);
  const Product product{trial, problem};
  trial.measure(Work{problem.operations()}, product.check(), product.operation(),
                in_bursts(trial.session().sampling().sample_seconds));
}

/// The fastest shape that mamf-finder's search found, as tabled in Machine Learning Engineering
/// (github.com/stas00/ml-engineering). Its tiles fill a whole number of waves, so it holds only for
/// a chip with the same number of multiprocessors.
struct BestShape {
  std::string_view architecture;
  int compute_units;
  std::string_view type;
  std::int64_t m, n, k;
};

constexpr std::array best_shapes{
    BestShape{"sm_80", 108, "bf16", 1024, 10240, 5120},  // A100
    BestShape{"sm_90", 132, "bf16", 2048, 2048, 13312},  // H100 SXM, H200
    BestShape{"sm_90", 132, "fp8", 1024, 9216, 14336},
    BestShape{"sm_100", 148, "bf16", 1792, 16128, 3072},  // B200
    BestShape{"sm_100", 148, "fp8", 15360, 4096, 3072},
    BestShape{"sm_100", 152, "bf16", 4096, 9728, 2048},  // GB200
    BestShape{"sm_100", 152, "fp8", 19456, 5120, 1536},
    BestShape{"sm_103", 148, "bf16", 12288, 18432, 1024},  // B300
    BestShape{"sm_103", 148, "fp8", 3072, 6144, 7168}};

/// With no known shape, a square that is over before the power limit acts.
Fields burst_shape(const Scope& scope) {
  for (const BestShape& best : best_shapes) {
    if (best.architecture == scope.device.architecture &&
        best.compute_units == scope.device.compute_units &&
        best.type == scope.setting.text(param::type)) {
      return shape(best.m, best.n, best.k);
    }
  }
  return cube(full_gemm_size(scope) / 2);
}

/// gemm.square's headline is a point too, which shows the power limit's cost at one shape.
std::vector<Fields> burst_shapes(const Scope& scope) { return {cube(full_gemm_size(scope))}; }

}  // namespace

std::vector<Benchmark> burst_benchmarks() {
  return {{.name = bench::gemm_burst,
           .summary = "GEMM in short bursts on a rested card, at its best known shape",
           .unit = Unit::gigaflops,
           .unit_for = arithmetic_unit,
           .axes = with_accumulation(tensor_gemm_axes()),
           .sweep = shape_sweep(burst_shapes, burst_shape),
           .refusal = refuse_gemm,
           .run = multiply_in_bursts,
           .bound = gemm_bound}};
}

}  // namespace gpubench
