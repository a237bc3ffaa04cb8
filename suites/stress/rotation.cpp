#include "suites/stress/rotation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include "core/case_names.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "suites/gemm/axes.hpp"

namespace gpubench {

Rotation::Rotation(Trial& trial, const GemmProblem& usual) : trial_{trial} {
  // Tensor cores need multiples of up to 32.
  const auto quarter = [](std::size_t side) { return std::max<std::size_t>(side / 128, 1) * 32; };
  std::vector<std::string> algorithms;
  for (const NumberType type : plain_gemm_types(trial.info(), trial.result().params)) {
    try {
      const GemmProblem problem{type, quarter(usual.m), quarter(usual.n), quarter(usual.k)};
      const CheckedGemm& gemm = gemms_.emplace_back(trial, problem, Product::Kind::reproducible);
      algorithms.push_back(name_of(type) + " " + key_of(gemm.product().choices()));
    } catch (const Skip& skip) {
      trial.warn(fmt::format("the burn-in leaves out {}: {}", name_of(type), skip.what()));
    }
  }
  trial.note("rotation", join(algorithms, "; "));
  for (const TileForm& form : screened_forms(trial.info())) {
    try {
      Screen screen{trial, form};
      screen.run();
      screens_.push_back(std::move(screen));
    } catch (const Skip& skip) {
      trial.warn(fmt::format("the burn-in leaves out a screen: {}", skip.what()));
    } catch (const DriverError& error) {
      if (form.tried) throw;
      trial.warn(fmt::format("the burn-in leaves out an untried screen: {}", error.what()));
    }
  }
  if (gemms_.empty() || screens_.empty()) throw Skip{"none of its types could be run"};
}

std::uint32_t Rotation::start_turn() {
  const std::uint32_t turn = turns_++;
  screens_[turn % screens_.size()].run();
  return static_cast<std::uint32_t>(gemms_[turn % gemms_.size()].redraw_inputs(turn));
}

void Rotation::run_for(double seconds) {
  const Stopwatch stopwatch;
  // Batches grow, so that a fast card seldom waits for the host, and a slow one does not overrun.
  std::size_t batch = 1;
  while (true) {
    const Stopwatch timing;
    for (std::size_t i = 0; i < batch; ++i) current().enqueue(trial_.context().queue());
    current().verify();
    products_ += batch;
    if (stopwatch.seconds() >= seconds) break;
    if (timing.seconds() < seconds / 8) batch *= 2;
  }
  trial_.note("rotated_gemms", products_);
}

}  // namespace gpubench
