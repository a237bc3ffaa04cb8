#include "report/findings/conclude.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "report/findings/best_device.hpp"
#include "report/findings/limits.hpp"
#include "report/findings/norms.hpp"
#include "report/findings/rules.hpp"

namespace gpubench {
namespace {

using findings::PhysicalLimit;

void for_each_limited_result(Run& run,
                             const std::function<void(Result&, const PhysicalLimit&)>& visit) {
  std::map<std::string_view, const DeviceInfo*> devices;
  for (const DeviceInfo& device : run.devices) devices[device.id] = &device;
  for (Result& result : run.results) {
    const auto device = devices.find(result.device);
    if (device == devices.end() || result.method == 0 || !findings::has_usable_figure(result)) {
      continue;
    }
    if (const auto bound = findings::physical_limit_of(*device->second, result)) {
      visit(result, *bound);
    }
  }
}

void append_findings(std::vector<Finding>& all, std::span<const findings::DeviceAnalysis> devices) {
  for (const findings::DeviceAnalysis& analysis : devices) {
    all.insert(all.end(), analysis.findings().begin(), analysis.findings().end());
  }
}

/// A card's headlines can all be in range while its rate collapses, or its links are down.
void drop_contradicted_normal_shares(std::vector<Finding>& all) {
  constexpr std::array losses{"rate_collapse",   "sustained_rate", "slow_unit",
                              "duplex_collapse", "slow_direction", "nvlink_down",
                              "no_peer_access",  "frozen",         "impossible_rate"};
  std::set<std::string> abnormal;
  for (const Finding& it : all) {
    if (it.severity == Severity::warning && std::ranges::count(losses, it.id) > 0) {
      abnormal.insert(it.device);
    }
  }
  std::erase_if(all, [&](const Finding& it) {
    return it.id == "normal_share" && abnormal.contains(it.device);
  });
}

std::vector<Finding> explanations(const Run& run) {
  using namespace findings;
  constexpr std::array rules{explain_copies,      explain_host_paths,   explain_peer_paths,
                             explain_collectives, find_cache_levels,    explain_hierarchy,
                             explain_access,      explain_branches,     explain_residency,
                             explain_pipeline,    explain_order,        explain_placement,
                             explain_arithmetic,  explain_tensor_cores, explain_gemm,
                             explain_transformer, explain_energy};
  std::vector<DeviceAnalysis> devices = analyses_of(run);
  for (DeviceAnalysis& analysis : devices) {
    for (const auto rule : rules) rule(analysis);
  }
  for (const auto rule : {compare_routes, derive_gpu_fpga_rate}) rule(devices);
  std::vector<Finding> all;
  append_findings(all, devices);
  if (const auto best = find_best_devices({&run, 1})) all.push_back(best->finding());
  return all;
}

}  // namespace

void apply_limits(Run& run) {
  for_each_limited_result(run, [](Result& result, const PhysicalLimit& bound) {
    result.limit = bound.limit;
    const double value = result.value.value_or(0);
    if (value <= bound.most_plausible || result.is_untried()) return;
    result.reject(Status::implausible,
                  fmt::format("{} is beyond the limit of {} ({}): the timer is wrong, or the work "
                              "was not all done",
                              format_figure(value, result.unit),
                              format_figure(bound.limit.value, result.unit), bound.limit.basis));
  });
}

void add_missing_limits(Run& run) {
  for_each_limited_result(run, [](Result& result, const PhysicalLimit& bound) {
    if (!result.limit) result.limit = bound.limit;
  });
}

std::vector<Finding> health_findings(const Run& run) {
  using namespace findings;
  std::vector<DeviceAnalysis> devices = analyses_of(run);
  for (DeviceAnalysis& analysis : devices) {
    for (const auto rule : {judge_health, judge_endurance, judge_nccl_choices}) rule(analysis);
  }
  compare_twins(devices);
  std::vector<Finding> all;
  append_findings(all, devices);
  for (const auto rule :
       {judge_units, judge_silent_errors, judge_nvlinks, judge_peers, judge_shares,
        judge_host_copies, find_driver_faults, find_impossible_figures}) {
    std::ranges::move(rule(run), std::back_inserter(all));
  }
  drop_contradicted_normal_shares(all);
  return all;
}

std::vector<Finding> machine_findings(const Run& run) {
  using namespace findings;
  std::vector<Finding> all;
  for (const auto rule : {judge_pcie_tree, judge_nics, find_slow_settings}) {
    std::ranges::move(rule(run), std::back_inserter(all));
  }
  return all;
}

void draw_findings(Run& run) {
  std::vector<Finding> fresh = health_findings(run);
  std::ranges::move(explanations(run), std::back_inserter(fresh));
  std::map<std::string_view, std::size_t> places;
  for (const DeviceInfo& device : run.devices) places.emplace(device.id, places.size());
  std::ranges::stable_sort(fresh, {}, [&](const Finding& it) { return places.at(it.device); });

  std::set<std::pair<std::string, std::string>> redrawn;
  for (const Finding& it : fresh) redrawn.emplace(it.device, it.id);
  // What an older table called normal or low is judged again, and may now be the other.
  for (const findings::JudgedFigure& it : findings::judge_figures(run)) {
    redrawn.insert({{it.device->id, "normal_share"}, {it.device->id, "low_share"}});
  }
  // Older versions gave advice on a model that nobody had asked about.
  for (const Result& it : run.results) {
    if (it.benchmark == bench::gemm_transformer) redrawn.emplace(it.device, "transformer");
  }
  std::erase_if(run.findings,
                [&](const Finding& it) { return redrawn.contains({it.device, it.id}); });
  run.findings.insert(run.findings.begin(), fresh.begin(), fresh.end());
}

}  // namespace gpubench
