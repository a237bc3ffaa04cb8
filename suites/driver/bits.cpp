// Work on fixed inputs, with a digest of its results. A driver or a library that changes their bits
// breaks reproducible training, though every answer is still right.

#include <fmt/core.h>

#include <cmath>

#include "suites/gemm/axes.hpp"
#include "suites/gemm/product.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/wrong_answer.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {
namespace {

void note_digest(Trial& trial, const Buffer& results) {
  trial.note("digest", fmt::format("fnv:{:016x}", trial.context().digest_of(results)));
}

void reproducible_gemm(Trial& trial) {
  const Product product{trial, problem_of(trial), "", Product::Kind::reproducible};
  trial.measure(Work{1}, product.check(), product.operation());
  note_digest(trial, product.result());
}

/// From 1.125 to 3.125, where none of the functions is near zero.
float argument_at(std::size_t index) { return 1.125F + static_cast<float>(index) / 2048; }

void verify_functions(const std::vector<float>& results) {
  constexpr double allowed = 32 * 0x1p-23;  // Twice what OpenCL allows pow and erf.
  constexpr std::array names{"exp", "log", "tanh", "erf", "pow", "1 / sqrt"};
  for (std::size_t i = 0; i < results.size() / names.size(); ++i) {
    const auto x = static_cast<double>(argument_at(i));
    const std::array exact{std::exp(x), std::log(x),    std::tanh(x),
                           std::erf(x), std::pow(x, x), 1 / std::sqrt(x)};
    for (std::size_t which = 0; which < names.size(); ++which) {
      const auto found = static_cast<double>(results[i * names.size() + which]);
      if (std::abs(found / exact.at(which) - 1) <= allowed) continue;
      fail_check(
          fmt::format("{} of {} gives {}, and not {}", names.at(which), x, found, exact.at(which)));
      return;
    }
  }
}

void maths_functions(Trial& trial) {
  DeviceContext& context = trial.context();
  const KernelSpec spec{"portable/maths.cl", "apply_functions"};
  const std::size_t count = trial.session().sampling().minimal_work ? 64 : 4096;
  const std::size_t threads = context.largest_block(spec, 64);
  const Grid grid{count / threads, threads};
  const Kernel& kernel = context.kernel(spec, grid);
  const Buffer in = context.make_buffer(count * sizeof(float), content_of(&argument_at));
  const Buffer out = context.allocate(6 * in.size());
  trial.measure(Work{1},
                {[&] { context.upload(out, zeros()); },
                 [&](std::uint64_t /*runs*/) { verify_functions(context.download<float>(out)); }},
                [&](Queue& queue) { queue.launch(kernel, grid, {&in, &out}); });
  note_digest(trial, out);
}

}  // namespace

std::vector<Benchmark> driver_bits_benchmarks() {
  Benchmark gemm =
      host_cost(bench::driver_gemm, "An untuned GEMM on fixed inputs, with a digest of its bits",
                reproducible_gemm, usual_gemm_axes());
  const auto size = [](const Scope& scope) { return cube(full_gemm_size(scope) / 4); };
  gemm.sweep = shape_sweep([size](const Scope& scope) { return std::vector{size(scope)}; }, size);
  gemm.refusal = refuse_gemm;
  std::vector<Benchmark> all{
      gemm,
      host_cost(bench::driver_maths, "Maths functions on fixed inputs, with a digest of their bits",
                maths_functions)};
  for (Benchmark& it : all) it.is_left_out = is_left_to_first_card;
  return all;
}

}  // namespace gpubench
