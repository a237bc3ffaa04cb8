// One card against the others of its model in the same machine.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/case_names.hpp"
#include "report/findings/host_path.hpp"
#include "report/findings/limits.hpp"
#include "report/findings/norms.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/twins.hpp"
#include "report/matching/model.hpp"

namespace gpubench::findings {
namespace {

/// Only rates that the card decides: pageable copies and latencies depend on the host's load.
std::vector<Measurement> card_rates(const DeviceAnalysis& analysis) {
  const DeviceInfo& device = analysis.device();
  if (device.is_cpu() || device.emulated || device.name.empty()) return {};
  std::vector<Measurement> rates;
  for (BenchmarkName benchmark :
       {bench::transfer_h2d, bench::transfer_d2h, bench::transfer_d2d, bench::memory_read,
        bench::memory_write, bench::memory_copy, bench::memory_triad, bench::compute_peak,
        bench::gemm_square, bench::gemm_burst, bench::gemm_sustained, bench::stress_burn}) {
    for (const Measurement& it : analysis.headlines(benchmark)) {
      if (it.result->params.text(param::host_memory) != "pageable" && !it.result->is_untried()) {
        rates.push_back(it);
      }
    }
  }
  return rates;
}

/// The rates of all cards of one model, by case.
using RatesByCase = std::map<std::string, std::vector<Measurement>>;

/// What a card's path to the host should allow, in GB/s. Zero where the run does not say.
double capable_path_rate(const DeviceInfo& device, double measured) {
  const std::optional<Link> own = capable_link(device);
  if (!own) return 0;
  const std::optional<Uplink> uplink = narrowest_capable_uplink(device, *own, measured);
  const Link narrowest = uplink ? uplink->link : *own;
  return pcie_limit(narrowest).value;
}

/// Cards are compared only through one driver: clpeak lists a card again under each platform. Their
/// copies from the host are compared only over paths that are built alike.
std::string twin_key(const DeviceInfo& device, const Measurement& it) {
  const bool crosses_link = it.result->params.find(param::host_memory) != nullptr;
  return fmt::format("{} {} {} {} {}", it.result->benchmark, key_of(it.result->params),
                     it.result->source, device.runtime,
                     crosses_link ? capable_path_rate(device, it.value) : 0);
}

Subsystem subsystem_of_rate(const Result& result) {
  if (result.unit != Unit::gigabytes) return Subsystem::arithmetic;
  return result.params.find(param::host_memory) != nullptr ? Subsystem::host_link
                                                           : Subsystem::memory;
}

void compare_with_model(DeviceAnalysis& analysis, const RatesByCase& model) {
  std::vector<Fields> rows;
  std::string evidence;
  Subsystem subsystem = Subsystem::arithmetic;
  double worst = 1;
  for (const Measurement& own : card_rates(analysis)) {
    // For a slow card, this is the middle one of the others, or the slower of their middle two.
    const std::vector<Measurement>& sorted = model.at(twin_key(analysis.device(), own));
    const Measurement& typical = sorted[sorted.size() / 2];
    const double least_share = notable_twin_share(*own.result);
    // Cards with no name are taken for one model only where at least two others agree.
    const bool may_differ =
        analysis.device().name == unnamed_device &&
        (sorted.size() < 3 || sorted[1].value < least_share * sorted.back().value);
    if (may_differ || typical.result->device == own.result->device ||
        !analysis.exceeds(typical, own, 1 / least_share)) {
      continue;
    }
    const double share = own.value / typical.value;
    rows.push_back({{"case", describe(*own.result)}, {"share", share}});
    if (share >= worst) continue;
    worst = share;
    subsystem = subsystem_of_rate(*own.result);
    evidence = fmt::format("{} reaches {} against {}, {} less", describe(*own.result), own.text(),
                           typical.text(), percent(1 - share));
  }
  if (rows.empty()) return;
  analysis
      .add_warning(
          "slower_twin",
          fmt::format("This card is slower than the others of its model: {}{}.", evidence,
                      rows.size() > 1 ? fmt::format(", the worst of {} cases", rows.size()) : ""),
          "Compare their links, clocks and cooling, then swap slots to see whether the card is at "
          "fault.",
          {{"share", worst}, {"subsystem", subsystem}, {"evidence", evidence}})
      .tables["cases"] = rows;
}

}  // namespace

double notable_twin_share(const Result& result) {
  // Times depend on the host, and another tool's figure is a single sample.
  if (result.better == Better::lower) return 2.0 / 3;
  return result.method == 0 ? 0.8 : twin_shares(subsystem_of_rate(result)).notable;
}

void compare_twins(std::span<DeviceAnalysis> devices) {
  std::vector<const DeviceInfo*> infos;
  for (const DeviceAnalysis& it : devices) infos.push_back(&it.device());
  const std::vector<std::size_t> model_of = number_models(infos);
  std::vector<RatesByCase> models(devices.size());
  for (std::size_t i = 0; i < devices.size(); ++i) {
    for (const Measurement& it : card_rates(devices[i])) {
      models[model_of[i]][twin_key(*infos[i], it)].push_back(it);
    }
  }
  for (RatesByCase& model : models) {
    for (auto& [key, rates] : model) std::ranges::sort(rates, {}, &Measurement::value);
  }
  for (std::size_t i = 0; i < devices.size(); ++i) {
    compare_with_model(devices[i], models[model_of[i]]);
  }
}

}  // namespace gpubench::findings
