#include "suites/stress/checked_gemm.hpp"

#include <fmt/core.h>

namespace gpubench {

CheckedGemm::CheckedGemm(Trial& trial, const GemmProblem& problem, Product::Kind kind)
    : context_{trial.context()},
      gemm_{trial, problem, "", kind},
      reference_{context_.allocate(gemm_.result().size())},
      log_{context_},
      compare_{context_, "compare_and_spoil", reference_.size() / 4} {
  keep_verified_result();
}

void CheckedGemm::keep_verified_result() {
  Queue& queue = context_.queue();
  const Check check = gemm_.check();
  check.spoil();
  gemm_.enqueue(queue);
  queue.copy(gemm_.result(), reference_, 0);
  queue.wait();
  check.verify(1);
}

std::uint64_t CheckedGemm::redraw_inputs(std::uint32_t seed) {
  gemm_.redraw_inputs(seed);
  keep_verified_result();
  return context_.digest_of(reference_);
}

void CheckedGemm::enqueue(Queue& queue) const {
  gemm_.enqueue(queue);
  queue.launch(*compare_.kernel, compare_.grid,
               {&gemm_.result(), &reference_, reference_.size() / 4, &log_.buffer()});
}

void CheckedGemm::verify() const {
  log_.verify(
      fmt::format("a GEMM in {} differed from the verified one", name_of(gemm_.problem().type)),
      "its result");
}

}  // namespace gpubench
