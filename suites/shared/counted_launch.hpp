#pragma once

#include "suites/harness/benchmark.hpp"
#include "suites/harness/device_context.hpp"

namespace gpubench {

/// A kernel that counts its own launches.
class CountedLaunch {
 public:
  explicit CountedLaunch(DeviceContext& context)
      : context_{context},
        kernel_{context.kernel({"portable/probes.cl", "count_launch"}, {})},
        counter_{context.make_buffer(4, zeros())} {}

  void enqueue(Queue& queue, std::size_t times) const {
    for (std::size_t i = 0; i < times; ++i) queue.launch(kernel_, {}, {&counter_});
  }

  Check check(std::size_t launches_in_run) const {
    const auto verify = [this, launches_in_run](std::uint64_t runs) {
      expect_equal(context_.download<std::uint32_t>(counter_).front(), runs * launches_in_run,
                   "the count of launches");
    };
    return {[this] { context_.upload(counter_, zeros()); }, verify};
  }

 private:
  DeviceContext& context_;
  const Kernel& kernel_;
  Buffer counter_;
};

inline std::string refuse_graphs(const Scope& scope) {
  return scope.device.has(Feature::graphs) ? "" : "this driver cannot replay recorded launches";
}

}  // namespace gpubench
