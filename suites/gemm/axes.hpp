#pragma once

#include "core/number_type.hpp"
#include "suites/harness/benchmark.hpp"

/// The parameters that the GEMM benchmarks share.
namespace gpubench {

/// `impl` and `type`, with every pair that the device has as their defaults ...
std::vector<Axis> every_gemm_axes();
/// ... or with just the pair that people would use on it ...
std::vector<Axis> usual_gemm_axes();
/// ... or with that implementation's 16-bit type and its fp8.
std::vector<Axis> tensor_gemm_axes();
/// Adds `accumulation`, which gives fp8 a second case.
std::vector<Axis> with_accumulation(std::vector<Axis> axes);

/// Those that the setting's `impl` has on the device, but for the block-scaled ones.
std::vector<NumberType> plain_gemm_types(const DeviceInfo& device, const Fields& setting);

std::string refuse_gemm(const Scope& scope);
Bound gemm_bound(const Fields& setting);

/// The size of a square product that gets the most from a device, in well under a watchdog's 2 s.
std::int64_t full_gemm_size(const Scope& scope);

Sweep shape_sweep(std::function<std::vector<Fields>(const Scope&)> ladder,
                  std::function<Fields(const Scope&)> headline);
Fields shape(std::int64_t m, std::int64_t n, std::int64_t k);
inline Fields cube(std::int64_t size) { return shape(size, size, size); }

}  // namespace gpubench
