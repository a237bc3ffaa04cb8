#include "report/matching/own_benchmarks.hpp"

#include <algorithm>

#include "core/case_names.hpp"
#include "core/names.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench {

bool is_own_benchmark(const std::string& name) {
  if (name == bench::network_bandwidth) return false;
  const std::string start = suite_of(name) + ".";
  const auto is_in_suite = [&](const Benchmark& it) { return it.name.starts_with(start); };
  return !name.starts_with(start) ||
         (start != "collective." && std::ranges::none_of(catalogue(), is_in_suite));
}

std::string own_benchmark_name(const std::string& name) {
  return is_own_benchmark(name) ? name : "own/" + name;
}

}  // namespace gpubench
