// What a collective's bus bandwidth is worth, and how large an array it takes to reach it.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "report/findings/nccl_choices.hpp"
#include "report/findings/norms.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/warning.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

/// Below this, the fixed cost of a collective hides the rate of its links.
constexpr double large_array_bytes = 16 * MiB;

/// Of a collective's headlines, that over the most ranks. Frameworks use NCCL, so it comes first.
std::optional<Measurement> widest_headline(const DeviceAnalysis& analysis,
                                           BenchmarkName benchmark) {
  const std::vector<Measurement> all = analysis.headlines(benchmark);
  if (all.empty()) return std::nullopt;
  return std::ranges::max(all, {}, [](const Measurement& it) {
    return std::pair{it.param(param::ranks), it.result->params.text(param::impl) != "builtin"};
  });
}

/// The median of rank 0's one-way copies, by the best path that each pair has.
double usual_peer_rate(const DeviceAnalysis& analysis) {
  std::map<std::string, double> by_peer;
  for (const Measurement& it : analysis.headlines(bench::transfer_peer, {{param::ways, "one"}})) {
    double& rate = by_peer[it.result->params.text(param::peer)];
    rate = std::max(rate, it.value);
  }
  return by_peer.empty() ? 0 : median(mapped_values(by_peer));
}

void set_against_peer_rate(Finding& finding, const DeviceAnalysis& analysis,
                           const Measurement& top) {
  const double peer = usual_peer_rate(analysis);
  if (peer == 0) return;
  const double share = top.value / peer;
  finding.data.set("peer_share", share);
  finding.text += fmt::format(" That is {} of the {} of one copy between two cards", percent(share),
                              rate_text(peer));
  if (top.result->params.text(param::impl) == "builtin" &&
      top.result->details.text(param::access) == "staged") {
    finding.text += ", and all of its copies share the host";
  } else if (share > 1.1) {
    finding.text += ", which a switch that sums, or links to several cards at once, can exceed";
  } else if (share < 0.5 && top.param(param::ranks) > 2) {
    finding.text += ", so the cards share a path, or a slow pair holds all of them back";
  }
  finding.text += ".";
}

/// The table's figures are of NCCL on a whole board.
void set_against_reference(Finding& finding, const DeviceAnalysis& analysis,
                           const Measurement& top) {
  const reference::Card* card = reference::table().card_of(analysis.device());
  if (card == nullptr || metric_of(*top.result) != reference::Metric::all_reduce ||
      top.param(param::ranks) != 8) {
    return;
  }
  const auto usual = card->usual(reference::Metric::all_reduce);
  if (!usual) return;
  const double share = top.value / usual->value;
  finding.data.set("reference_share", share);
  finding.text += fmt::format(" It is {} of the {} that eight healthy {} cards reach at gigabytes.",
                              percent(share), rate_text(usual->value), card->model);
}

/// The size lies between two points of the curve, on a line through their logarithms.
void add_half_size(Finding& finding, const Curve& measured, double half) {
  const Curve curve = rising(measured);
  const auto above = std::ranges::find_if(curve, [&](const Point& it) { return it.value >= half; });
  if (above == curve.begin() || above == curve.end()) return;
  const Point& below = *std::prev(above);
  const double way = std::log(half / below.value) / std::log(above->value / below.value);
  const double bytes = below.x * std::pow(above->x / below.x, way);
  finding.data.set("half_peak_bytes", whole(bytes));
  finding.text += fmt::format(" It reaches half of its bandwidth at {}.", size_text(bytes));
}

void add_latency(Finding& finding, BenchmarkName benchmark, const Point& smallest) {
  const double ranks = smallest.param(param::ranks);
  if (smallest.x > 64 * KiB || ranks < 2) return;
  const double laps = benchmark == bench::collective_all_reduce ? 2 : 1;
  const double nanoseconds = smallest.x * laps * (ranks - 1) / ranks / smallest.value;
  finding.data.set("latency_ns", nanoseconds);
  finding.text += fmt::format(" At {} it takes {}.", size_text(smallest.x), time_text(nanoseconds));
}

void explain_collective(DeviceAnalysis& analysis, BenchmarkName benchmark, const char* title) {
  const std::optional<Measurement> top = widest_headline(analysis, benchmark);
  if (!top || !top->is_at_least(large_array_bytes)) return;
  const Fields setting = top->result->params.without({param::bytes});
  Finding& finding = analysis.add_finding(
      "bus_bandwidth",
      benchmark == bench::collective_all_reduce ? Severity::insight : Severity::detail,
      fmt::format("{} reaches a bus bandwidth of {}.",
                  setting.empty() ? title : fmt::format("{} ({})", title, describe(setting)),
                  top->text()),
      setting.with({{"benchmark", top->result->benchmark}, {"bus_bandwidth", top->value}}));
  // Between nodes the network sets the rate.
  if (usable_number(setting, param::nodes) <= 1) {
    set_against_peer_rate(finding, analysis, *top);
    set_against_reference(finding, analysis, *top);
  }
  const Curve curve = analysis.curve(benchmark, param::bytes, setting);
  if (curve.size() < 3) return;
  add_half_size(finding, curve, top->value / 2);
  add_latency(finding, benchmark, curve.front());
}

}  // namespace

void judge_nccl_choices(DeviceAnalysis& analysis) {
  const DeviceInfo& device = analysis.device();
  const reference::Card* card = reference::table().card_of(device);
  const auto is_by_nccl = [&](const Result& it) {
    return it.device == device.id && is_collective(it) &&
           it.params.text(param::impl) != "builtin" && it.status != Status::skipped;
  };
  // Over PCIe, owners turn peer access off because it hangs or does not exist.
  if (!device.collective_library || !reference::has_own_fabric(device) ||
      std::ranges::none_of(analysis.run().results, is_by_nccl)) {
    return;
  }

  if (const std::string setting = setting_against_peer_access(device); !setting.empty()) {
    analysis.add_warning(
        "peer_access_off",
        setting +
            " turns peer access off, so NCCL goes through the host and leaves the links "
            "between the cards idle.",
        "Unset it, in the job's environment, ~/.nccl.conf or /etc/nccl.conf.",
        {{"setting", setting}, {"collective", true}});
    return;
  }

  // Only Hopper's and later switches sum.
  const AllReduceChoice choice = all_reduce_choice(device);
  const bool could_sum = card != nullptr && card->fabric == reference::Fabric::nvswitch &&
                         card->architecture != "sm_80";
  const bool is_tree = choice.algorithm == AllReduceAlgorithm::tree;
  if (choice.algorithm == AllReduceAlgorithm::any || (!could_sum && !is_tree) ||
      !analysis.headline(bench::collective_all_reduce)) {
    return;
  }
  analysis.add_finding("all_reduce_algorithm", Severity::insight,
                       fmt::format("All-reduce is held to {}, since {}.",
                                   is_tree ? "half of a ring's rate"
                                           : "the rate of a ring, without the switch's sums",
                                   choice.reason),
                       {{"algorithm", is_tree ? "tree" : "ring"}, {"collective", true}});
}

void explain_collectives(DeviceAnalysis& analysis) {
  explain_collective(analysis, bench::collective_all_reduce, "All-reduce");
  explain_collective(analysis, bench::collective_all_gather, "All-gather");
  explain_collective(analysis, bench::collective_reduce_scatter, "Reduce-scatter");
  explain_collective(analysis, bench::collective_all_to_all, "All-to-all");
}

}  // namespace gpubench::findings
