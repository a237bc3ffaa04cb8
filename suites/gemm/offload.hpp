#pragma once

#include "suites/harness/benchmark.hpp"

namespace gpubench {

Benchmark offload_benchmark();

}  // namespace gpubench
