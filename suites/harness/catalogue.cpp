#include "suites/harness/catalogue.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <stdexcept>

#include "core/case_names.hpp"
#include "core/lists.hpp"

namespace gpubench {

const std::vector<Benchmark>& catalogue() {
  static const std::vector<Benchmark> all = [] {
    std::vector<Benchmark> entries;
    for (const auto part : {copy_benchmarks,        contention_benchmarks,  host_memory_benchmarks,
                            peer_benchmarks,        collective_benchmarks,  stream_benchmarks,
                            hierarchy_benchmarks,   access_benchmarks,      branch_benchmarks,
                            residency_benchmarks,   trace_benchmarks,       sync_benchmarks,
                            launch_benchmarks,      driver_benchmarks,      driver_call_benchmarks,
                            driver_bits_benchmarks, compute_benchmarks,     unit_benchmarks,
                            screen_benchmarks,      tensor_benchmarks,      burst_benchmarks,
                            product_benchmarks,     transformer_benchmarks, sustained_benchmarks,
                            burn_benchmarks}) {
      for (Benchmark& benchmark : part()) entries.push_back(std::move(benchmark));
    }
    return entries;
  }();
  return all;
}

const Benchmark* find_benchmark(std::string_view name) {
  return find_or_null(catalogue(), name, &Benchmark::name);
}

const Benchmark& benchmark_named(std::string_view name) {
  const Benchmark* found = find_benchmark(name);
  if (found == nullptr) throw std::out_of_range{"no benchmark " + std::string{name}};
  return *found;
}

std::string suite_heading(const std::string& benchmark) {
  static const Fields headings{{"transfer", "Transfers"}, {"collective", "Collectives"},
                               {"memory", "Memory"},      {"warp", "Scheduling"},
                               {"compute", "Arithmetic"}, {"gemm", "Arithmetic"},
                               {"stress", "Burn-in"}};
  std::string suite = suite_of(benchmark);
  if (headings.find(suite) != nullptr) return headings.text(suite);
  suite.front() = static_cast<char>(std::toupper(suite.front()));
  return suite;
}

bool is_key_figure(const Result& result) {
  const Benchmark* found = find_benchmark(result.benchmark);
  return result.headline && found != nullptr &&
         std::ranges::any_of(found->key_figures, [&](const KeyFigure& it) {
           return it.stands_in_for.empty() && result.params.includes(it.setting);
         });
}

Bound declared_bound(const Result& result) {
  const Benchmark* found = find_benchmark(result.benchmark);
  return found != nullptr && found->bound ? found->bound(result.params) : Bound{};
}

const std::vector<std::vector<KeyFigure>>& key_figures() {
  static const auto all = [] {
    std::vector<KeyFigure> declared;
    for (const Benchmark& benchmark : catalogue()) {
      for (const KeyFigure& key : benchmark.key_figures) {
        declared.emplace_back(key).benchmark = benchmark.name;
      }
    }
    std::ranges::stable_sort(declared, {},
                             [](const KeyFigure& key) { return std::pair{key.aspect, key.rank}; });
    std::vector<std::vector<KeyFigure>> groups;
    for (const KeyFigure& key : declared) {
      if (!key.stands_in_for.empty()) continue;
      std::ranges::copy_if(declared, std::back_inserter(groups.emplace_back(1, key)),
                           [&](const KeyFigure& it) { return it.stands_in_for == key.title; });
    }
    return groups;
  }();
  return all;
}

}  // namespace gpubench
