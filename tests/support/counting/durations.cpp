#include "tests/support/counting/durations.hpp"

#include <algorithm>

namespace gpubench::counting {
namespace {

/// Three soft steps, since the ladder is refined on each: L1, and the two halves of L2.
double load_seconds(double bytes) {
  const auto misses = [&](double from, double to) {
    return std::clamp((bytes - from) / (to - from), 0.0, 1.0);
  };
  return 1e-9 *
         (17 + 123 * misses(210e3, 300e3) + 115 * misses(23e6, 32e6) + 95 * misses(50e6, 64e6));
}

}  // namespace

double kernel_seconds(const KernelSpec& spec, const Grid& grid, std::span<const double> numbers) {
  const std::string& name = spec.name;
  const double last = numbers.empty() ? 0 : numbers.back();
  const auto threads = static_cast<double>(grid.size());
  const bool is_fp64 = spec.parameters.text("real") == "double";
  const double multiply_adds_a_second = is_fp64 ? 15e12 : 30e12;

  if (name == "chase") return last * load_seconds(numbers.front());
  if (name == "warm_lines") return last / threads * 1e-6;
  if (name == "gemm") {
    return numbers[0] * numbers[1] * numbers[2] / (0.6 * multiply_adds_a_second);
  }
  if (name == "run_chains" || name == "time_blocks") {
    const double steps = 64 * last * spec.parameters.number("CHAINS").value_or(1);
    return std::max(steps * 2.3e-9, steps * threads / multiply_adds_a_second);
  }
  if (name == "multiply_fragments") {
    // Each of four tensor cores takes some 25 cycles for an instruction, and 32 in fp64.
    const bool is_wide = spec.parameters.text("Mma").starts_with("fp64");
    return 16 * last * threads / 32 / (4 * 132) * (is_wide ? 32 : 25) / 1.98e9;
  }
  if (name == "multiply_by_wgmma") return 2 * 128 * last * threads / 128 / 132 / 1.98e9;
  if (name == "multiply_tile") return 20e-6;
  if (name == "transform_array") return numbers[2] / 4 * last / multiply_adds_a_second;
  if (name == "project_rows") return numbers[1] * 50e-9;
  if (name == "count_launch" || name.ends_with("_words")) return 2e-6;
  if (name.ends_with("_memory") || name == "triad" || name == "sum_parts") return 2e-6;
  return 2e-3;  // The other probes are sized to take a millisecond or two.
}

double library_gemm_seconds(const GemmProblem& problem) {
  const auto rate = [&] {
    switch (problem.type) {
      case NumberType::fp64:
      case NumberType::fp32: return 50e12;
      case NumberType::tf32: return 350e12;
      case NumberType::fp8:
      case NumberType::int8: return 1300e12;
      default: return 700e12;
    }
  };
  return 4e-6 + problem.operations() / rate();
}

}  // namespace gpubench::counting
