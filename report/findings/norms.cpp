#include "report/findings/norms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/findings/bands.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

using reference::Card;
using reference::Metric;

struct KnownDevice {
  const DeviceInfo* info = nullptr;
  std::vector<const Card*> candidates;
};

/// The cards that one back end sees.
struct CardGroup {
  std::size_t cards = 0;
  double fastest_peer_copy = 0;
};

/// Where the name leaves several models open, a figure is judged only if all of them agree.
void judge_figure(const Run& run, JudgedFigure& figure, const KnownDevice& device,
                  const CardGroup& group, double fastest_host_copy) {
  std::vector<const Card*> candidates = device.candidates;
  if (candidates.empty()) candidates.push_back(nullptr);
  std::vector<HealthyRange> ranges;
  for (const Card* card : candidates) {
    Band band = band_of({run, *figure.result, figure.metric, *device.info, card, group.cards,
                         group.fastest_peer_copy, fastest_host_copy});
    if (auto* range = std::get_if<HealthyRange>(&band)) {
      ranges.push_back(std::move(*range));
    } else if (const auto* loss = std::get_if<UndecidedLoss>(&band)) {
      figure.reason = loss->reason;
      figure.is_undecided_loss = candidates.size() == 1;
    } else {
      figure.reason = std::get<std::string>(band);
    }
  }
  const std::vector<std::string> models = map_to_vector(device.candidates, &Card::model);
  if (ranges.empty()) {
    if (models.size() > 1) {
      figure.reason = replace_all(figure.reason, models.back(), join(models, " or "));
    }
    return;
  }
  const auto [laxest, strictest] = std::ranges::minmax(ranges, {}, &HealthyRange::low);
  const bool is_known_for_all = ranges.size() == candidates.size();
  if (figure.value() >= strictest.low) {
    figure.range = strictest;
  } else if (figure.value() < laxest.low && is_known_for_all) {
    figure.range = laxest;
  }
  const std::string doubt = "the name could mean " + join(models, " or ");
  figure.reason = figure.range ? "" : doubt;
  // One model's basis would read as if the card were known to be that model.
  if (figure.range && laxest.basis != strictest.basis) {
    figure.range->basis =
        fmt::format("{}, and it is {} for each", doubt, figure.is_low() ? "low" : "normal");
  }
}

std::optional<Metric> arithmetic_metric_of(const Result& result) {
  const std::string& benchmark = result.benchmark;
  const std::string type = result.params.text(param::type);
  if (benchmark == bench::compute_peak) {
    const std::optional<Metric> metric = from_name<Metric>(type);
    return metric >= Metric::fp64 && metric < Metric::gemm_fp64 ? metric : std::nullopt;
  }
  const bool has_norm = benchmark == bench::gemm_square || benchmark == bench::gemm_sustained ||
                        benchmark == bench::gemm_burst;
  const bool is_fast = result.params.text(param::accumulation) == "fast";
  return has_norm ? from_name<Metric>("gemm_" + type + (is_fast ? "_fast" : "")) : std::nullopt;
}

}  // namespace
Subsystem subsystem_of(Metric metric) {
  if (metric <= Metric::d2d) return Subsystem::memory;
  if (metric <= Metric::d2h) return Subsystem::host_link;
  return metric <= Metric::all_reduce ? Subsystem::fabric : Subsystem::arithmetic;
}

std::string JudgedFigure::title() const {
  return reference::title_of(metric) +
         (result->benchmark == bench::gemm_burst ? " in a burst" : "");
}

std::string JudgedFigure::shortfall() const {
  return fmt::format("{} reaches {}, where healthy is {} or more", title(),
                     format_figure(value(), result->unit),
                     format_figure(range.value_or(HealthyRange{}).low, result->unit));
}

std::optional<Metric> metric_of(const Result& result) {
  const std::string& benchmark = result.benchmark;
  const Fields& params = result.params;
  const std::string impl = params.text(param::impl);
  const bool is_library = impl != "builtin" && impl != "clblast" && impl != "mpi";
  const auto when = [](bool holds, Metric metric) {
    return holds ? std::optional{metric} : std::nullopt;
  };
  if (benchmark == bench::memory_read) return Metric::read;
  if (benchmark == bench::memory_write) return Metric::write;
  if (benchmark == bench::memory_copy) return Metric::copy;
  if (benchmark == bench::memory_triad) return Metric::triad;
  if (benchmark == bench::transfer_d2d) {
    return params.text(param::engine) == "kernel" ? Metric::copy : Metric::d2d;
  }
  if (benchmark == bench::transfer_h2d || benchmark == bench::transfer_d2h) {
    return when(params.includes(setting::pinned_copy()),
                benchmark == bench::transfer_h2d ? Metric::h2d : Metric::d2h);
  }
  if (benchmark == bench::transfer_peer) {
    return when(params.includes(setting::direct_one_way()), Metric::peer);
  }
  if (benchmark == bench::collective_all_reduce) {
    // A lone card has one skipped case, which names no implementation and needs no mention.
    return when(is_library && (result.status != Status::skipped || !impl.empty()),
                Metric::all_reduce);
  }
  return is_library ? arithmetic_metric_of(result) : std::nullopt;
}

std::vector<JudgedFigure> judge_figures(const Run& run) {
  std::map<std::string_view, KnownDevice> devices;
  std::map<std::string_view, CardGroup> by_backend;
  for (const DeviceInfo& device : run.devices) {
    if (!device.is_real_accelerator()) continue;
    devices[device.id] = {&device, reference::table().candidates(device)};
    ++by_backend[device.backend].cards;
  }
  std::vector<JudgedFigure> figures;
  std::map<std::string_view, double> fastest_host_copy;  // By the cards' name.
  for (const Result& result : run.results) {
    if (!result.headline || result.status != Status::ok) continue;
    const auto device = devices.find(result.device);
    const std::optional<Metric> metric = metric_of(result);
    if (device == devices.end() || !metric || result.unit != reference::unit_of(*metric)) continue;
    const DeviceInfo& info = *device->second.info;
    if (info.shares_host_memory && subsystem_of(*metric) == Subsystem::host_link) continue;
    figures.push_back({.result = &result, .device = &info, .metric = *metric});
    if (metric != Metric::peer && subsystem_of(*metric) != Subsystem::host_link) continue;
    double& fastest = metric == Metric::peer ? by_backend[info.backend].fastest_peer_copy
                                             : fastest_host_copy[info.name];
    fastest = std::max(fastest, figures.back().value());
  }
  for (JudgedFigure& figure : figures) {
    judge_figure(run, figure, devices.at(figure.device->id), by_backend[figure.device->backend],
                 fastest_host_copy[figure.device->name]);
    if (figure.is_low() && figure.result->details.find("host_was_busy") != nullptr) {
      figure.range.reset();
      figure.reason = "it is low, but the host was too busy to time it";
      figure.is_undecided_loss = true;
    }
    if (figure.is_low() && figure.device->runs_through_another_api()) {
      figure.range.reset();
      figure.reason = "it is low, but this OpenCL runs on top of another API";
    }
  }
  return figures;
}

}  // namespace gpubench::findings
