// A product whose matrices start on the host and whose result ends there, on the host's clock.

#include "suites/gemm/offload.hpp"

#include <algorithm>

#include "suites/gemm/axes.hpp"
#include "suites/gemm/product.hpp"
#include "suites/harness/wrong_answer.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {
namespace {

HostBuffer pinned_copy_of(DeviceContext& context, const Buffer& buffer) {
  HostBuffer copy = context.allocate_host(buffer.size(), HostMemory::pinned);
  context.queue().read(buffer, 0, copy.bytes());
  context.queue().wait();
  return copy;
}

void multiply_from_host(Trial& trial) {
  DeviceContext& context = trial.context();
  const GemmProblem problem = problem_of(trial);
  const Product product{trial, problem};
  const Work work{problem.operations()};
  const Timing by_host{.clock = Clock::host, .waits_while_queueing = true};
  // The host's memory is a CPU's own, so nobody would copy for one.
  if (trial.info().is_cpu()) {
    const auto in_place = [&](Queue& queue) {
      product.enqueue(queue);
      queue.wait();
    };
    trial.measure(work, product.check(), in_place, by_host);
    return;
  }

  const HostBuffer a = pinned_copy_of(context, product.a());
  const HostBuffer b = pinned_copy_of(context, product.b());
  const HostBuffer c = context.allocate_host(product.result().size(), HostMemory::pinned);
  const auto round_trip = [&](Queue& queue) {
    queue.write(a.bytes(), product.a(), 0);
    queue.write(b.bytes(), product.b(), 0);
    product.enqueue(queue);
    queue.read(product.result(), 0, c.bytes());
    queue.wait();
  };
  // With the device's inputs spoiled, the product is right only if both uploads ran.
  const auto spoil = [&] {
    context.upload(product.a(), zeros());
    context.upload(product.b(), zeros());
    fill(c.bytes(), opposite_of(zeros()));
  };
  const auto verify_download = [&](std::uint64_t /*runs*/) {
    if (!std::ranges::equal(c.bytes(), context.download<std::byte>(product.result()))) {
      fail_check("the GEMM's result did not reach the host");
    }
  };
  trial.measure(work, all_checks({product.check(), {spoil, verify_download}}), round_trip, by_host);
}

std::int64_t largest_side(const Scope& scope) {
  return std::min<std::int64_t>(full_gemm_size(scope), 2048);
}

/// From where a launch costs more than the product, since that is where devices change places.
std::vector<Fields> offload_ladder(const Scope& scope) {
  std::vector<Fields> cubes;
  if (is_left_to_first_card(scope)) return cubes;
  for (const std::int64_t side : doubling(32, largest_side(scope))) cubes.push_back(cube(side));
  return cubes;
}

}  // namespace

Benchmark offload_benchmark() {
  // Every kind of device has fp32, so that unlike ones can be compared.
  const Axis type =
      choice_axis(param::type, {"fp64", "fp32", "tf32", "fp16", "bf16"}, always({"fp32"}));
  Sweep sweep =
      shape_sweep(offload_ladder, [](const Scope& scope) { return cube(largest_side(scope)); });
  sweep.steps = {2, 1, 1};
  return {.name = bench::gemm_offload,
          .summary = "GEMM end to end: upload both matrices, multiply, and download the result",
          .unit = Unit::gigaflops,
          .concurrency = Concurrency::exclusive,
          .axes = {usual_gemm_axes().front(), type},
          .sweep = sweep,
          .refusal = refuse_gemm,
          .run = multiply_from_host,
          .bound = bound_by(Bottleneck::none)};
}

}  // namespace gpubench
