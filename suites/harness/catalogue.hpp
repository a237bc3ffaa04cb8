#pragma once

#include <string_view>
#include <vector>

#include "suites/harness/benchmark.hpp"

namespace gpubench {

/// Every benchmark, in the order in which they run. The order is fixed, since a case that follows
/// a hot one can read low.
const std::vector<Benchmark>& catalogue();

/// Null when there is no such benchmark.
const Benchmark* find_benchmark(std::string_view name);
/// Throws in that case.
const Benchmark& benchmark_named(std::string_view name);

/// What a page calls the suite of a benchmark.
std::string suite_heading(const std::string& benchmark);

/// What limits a case, as its benchmark declares. Nothing, for a benchmark of a later version.
Bound declared_bound(const Result& result);

/// Every key figure in the order of a summary, each followed by its stand-ins.
const std::vector<std::vector<KeyFigure>>& key_figures();
/// Whether a case of the catalogue is a key figure, and no stand-in for one.
bool is_key_figure(const Result& result);

// Each file of a suite gives its entries through one of these.
std::vector<Benchmark> copy_benchmarks();
std::vector<Benchmark> contention_benchmarks();
std::vector<Benchmark> host_memory_benchmarks();
std::vector<Benchmark> peer_benchmarks();
std::vector<Benchmark> collective_benchmarks();
std::vector<Benchmark> stream_benchmarks();
std::vector<Benchmark> hierarchy_benchmarks();
std::vector<Benchmark> access_benchmarks();
std::vector<Benchmark> branch_benchmarks();
std::vector<Benchmark> residency_benchmarks();
std::vector<Benchmark> trace_benchmarks();
std::vector<Benchmark> sync_benchmarks();
std::vector<Benchmark> launch_benchmarks();
std::vector<Benchmark> driver_benchmarks();
std::vector<Benchmark> driver_call_benchmarks();
std::vector<Benchmark> driver_bits_benchmarks();
std::vector<Benchmark> compute_benchmarks();
std::vector<Benchmark> unit_benchmarks();
std::vector<Benchmark> screen_benchmarks();
std::vector<Benchmark> tensor_benchmarks();
std::vector<Benchmark> burst_benchmarks();
std::vector<Benchmark> product_benchmarks();
std::vector<Benchmark> transformer_benchmarks();
std::vector<Benchmark> sustained_benchmarks();
std::vector<Benchmark> burn_benchmarks();

}  // namespace gpubench
