#pragma once

#include "suites/harness/benchmark.hpp"

/// A case's method is its version number. Its figures of different methods are never compared.
namespace gpubench {

int method_of(const Benchmark& benchmark, const DeviceInfo& device, const Fields& params);

/// That of the benchmark's most revised headline.
int newest_method(const Benchmark& benchmark);

}  // namespace gpubench
