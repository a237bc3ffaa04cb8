#include "report/verdict/compare/workloads.hpp"

#include <map>

#include "report/verdict/compare/cases.hpp"

namespace gpubench::compare {

std::span<const FigureWeight> weights_for(Workload workload) {
  // Rules of thumb, not a fit to any application. Training spends most of its time in GEMM and in
  // reducing gradients. Generating a token reads every weight, and the batch is bounded by memory.
  // Most simulations are bound by memory bandwidth, and the rest by fp64.
  // clang-format off
  static const std::map<Workload, std::vector<FigureWeight>> weights{
      {Workload::training,
       {{"Memory read", 15}, {"Memory capacity", 10},
        {"Best fp16 GEMM", 5}, {"Best bf16 GEMM", 30}, {"Best fp8 GEMM", 10},
        {"Host to device", 5}, {"Card to card", 10}, {"All-reduce", 15}}},
      {Workload::inference,
       {{"Memory read", 40}, {"Memory capacity", 20},
        {"Best fp16 GEMM", 5}, {"Best bf16 GEMM", 10}, {"Best fp8 GEMM", 15},
        {"Card to card", 5}, {"All-reduce", 5}}},
      {Workload::hpc,
       {{"Memory read", 35}, {"Memory capacity", 10},
        {"Best fp64 GEMM", 15}, {"Peak fp64", 20}, {"Peak fp32", 5},
        {"Host to device", 5}, {"Card to card", 5}, {"All-reduce", 5}}}};
  // clang-format on
  return weights.at(workload);
}

int percent_of(const Case& it, Workload workload) {
  const std::span<const FigureWeight> weights = weights_for(workload);
  const auto found = std::ranges::find(weights, primary_title(it), &FigureWeight::title);
  return found == weights.end() ? 0 : found->percent;
}

bool is_weighed(const Case& key_case, std::optional<Workload> workload) {
  return workload ? percent_of(key_case, *workload) > 0 : key_case.benchmark != memory_capacity;
}

std::vector<double> shares_of(const Cases& cases, std::optional<Workload> workload) {
  const auto group_of = [&](const Case& it) {
    if (workload) return primary_title(it);
    return it.key ? name_of(it.key->aspect) : it.suite();
  };
  std::map<std::string, double> members;
  for (const Case* it : cases) ++members[group_of(*it)];
  std::vector<double> shares;
  double sum = 0;
  for (const Case* it : cases) {
    sum +=
        shares.emplace_back((workload ? percent_of(*it, *workload) : 1) / members[group_of(*it)]);
  }
  for (double& share : shares) share /= sum;
  return shares;
}

}  // namespace gpubench::compare
