// Figures that no healthy machine gives, whatever its cards. They need no reference row.

#include <fmt/core.h>

#include <algorithm>

#include <array>
#include "core/case_names.hpp"
#include "core/text.hpp"
#include "report/findings/norms.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/warning.hpp"

namespace gpubench::findings {
namespace {

/// The fastest of the card's large figures of these kinds. Zero when it has none.
double fastest_of(const DeviceAnalysis& analysis, std::initializer_list<BenchmarkName> benchmarks,
                  const Fields& part = {}) {
  double fastest = 0;
  for (const BenchmarkName benchmark : benchmarks) {
    for (const Measurement& figure : analysis.headlines(benchmark, part)) {
      if (figure.is_at_least(16 * MiB)) fastest = std::max(fastest, figure.value);
    }
  }
  return fastest;
}

Finding impossible(const DeviceAnalysis& analysis, Subsystem subsystem, const std::string& evidence,
                   const std::string& next_step) {
  return warning(analysis.device().id, "impossible_rate",
                 "No healthy machine is this slow: " + evidence + ".", next_step,
                 {{"subsystem", subsystem}, {"evidence", evidence}});
}

/// Other tools do not say whether a GPU shares the host's memory, so there its name must.
bool has_own_memory(const DeviceAnalysis& analysis) {
  const DeviceInfo& device = analysis.device();
  if (device.shares_host_memory || device.coherent_host_link) return false;
  if (!analysis.run().tool_version.empty()) return device.kind == DeviceKind::gpu;
  const std::string name = lower_case(device.name);
  constexpr std::array families{"geforce",  "rtx",       "tesla",     "quadro",
                                "instinct", "radeon rx", "radeon pro"};
  return !contains(name, "graphics") &&
         std::ranges::any_of(families, [&](const char* it) { return contains(name, it); });
}

/// A copy from the host has to be written to that memory.
void judge_memory_by_link(const DeviceAnalysis& analysis, double host_copy,
                          std::vector<Finding>& found) {
  const double memory = fastest_of(
      analysis, {bench::memory_read, bench::memory_write, bench::memory_copy, bench::memory_triad});
  if (memory == 0 || memory >= host_copy || !has_own_memory(analysis)) return;
  found.push_back(impossible(
      analysis, Subsystem::memory,
      fmt::format("kernels reach {} in the card's memory, and copies from or to the host {}",
                  rate_text(memory), rate_text(host_copy)),
      "The driver may have left the arrays in host memory, or the memory's clock is stuck. Try "
      "another driver."));
}

/// Four lanes of PCIe 2.0 give more. A card on a narrower link shows that in its own copies.
void judge_direct_copies(const DeviceAnalysis& analysis, double host_copy,
                         std::vector<Finding>& found) {
  constexpr double least_rate = 1;
  const double peer = fastest_of(analysis, {bench::transfer_peer}, {{param::access, "direct"}});
  if (peer == 0 || peer >= least_rate || (host_copy > 0 && host_copy < 4 * peer)) return;
  found.push_back(impossible(
      analysis, Subsystem::fabric, "direct copies between cards run at " + rate_text(peer),
      "ACS or the IOMMU is the usual cause: `gpubench topology` shows both. On bare "
      "metal, turn ACS off and boot with iommu=pt."));
}

/// NCCL changes its algorithm with the size, which can cost a third. Nothing healthy costs two.
void judge_collective_curves(const DeviceAnalysis& analysis, std::vector<Finding>& found) {
  for (const Measurement& top : analysis.measurements()) {
    const Result& result = *top.result;
    const std::string impl = result.params.text(param::impl);
    if (!is_collective(result) || !result.headline || impl == "builtin" || impl == "mpi") continue;
    const Curve curve = analysis.curve(BenchmarkName{result.benchmark}, param::bytes,
                                       result.params.without({param::bytes}));
    if (curve.size() < 3) continue;
    const Point& best = *std::ranges::max_element(curve, {}, &Point::value);
    const Point& next_to_last = curve[curve.size() - 2];
    if (best.x > next_to_last.x || 3 * std::max(top.value, next_to_last.value) > best.value) {
      continue;
    }

    const bool spans_nodes = top.param(param::nodes) > 1;
    Finding& finding = found.emplace_back(impossible(
        analysis, Subsystem::fabric,
        fmt::format("{} reaches {} at {}, and collapses to {} at {}", result.benchmark, best.text(),
                    size_text(best.x), top.text(), size_text(top.param(param::bytes))),
        spans_nodes ? "The network drops packets under load, or large arrays take a bad rail. Run "
                      "`gpubench network`, and on RoCE check the flow control (PFC and ECN)."
                    : "Large arrays take another path: check ACS and the IOMMU with `gpubench "
                      "topology`, and NCCL's settings."));
    finding.data.set("collective", true);
    if (spans_nodes) finding.data.set("spans_nodes", true);
  }
}

}  // namespace

std::vector<Finding> find_impossible_figures(const Run& run) {
  std::vector<Finding> found;
  for (const DeviceAnalysis& analysis : analyses_of(run)) {
    if (!analysis.device().is_real_accelerator()) continue;
    const double host_copy =
        fastest_of(analysis, {bench::transfer_h2d, bench::transfer_d2h}, setting::copy_engine());
    judge_memory_by_link(analysis, host_copy, found);
    judge_direct_copies(analysis, host_copy, found);
    judge_collective_curves(analysis, found);
  }
  return found;
}

}  // namespace gpubench::findings
