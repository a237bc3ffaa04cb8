// Whether each card's key figures are normal for its model.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/findings/norms.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/warning.hpp"
#include "report/matching/model.hpp"

namespace gpubench::findings {
namespace {

using Figures = std::vector<const JudgedFigure*>;

std::string subsystem_words(Subsystem subsystem) {
  return std::array{"memory", "arithmetic", "copies to and from the host", "links between cards"}
      .at(static_cast<std::size_t>(subsystem));
}

std::string step_for_low(Subsystem subsystem) {
  switch (subsystem) {
    case Subsystem::host_link:
      return "Check for a narrower link upstream (lspci -vv), a remote NUMA node, and other "
             "traffic.";
    case Subsystem::fabric:
      return "Check the links (nvidia-smi nvlink --status, or amd-smi xgmi) and the fabric "
             "manager.";
    default: return "Check the card's clocks, power limit and cooling, and that it is idle.";
  }
}

/// The lowest figure is quoted, unless one that more people know is nearly as low.
double rank_as_evidence(const JudgedFigure* figure) {
  const bool is_well_known = figure->metric == reference::Metric::gemm_bf16 ||
                             figure->metric == reference::Metric::fp32 ||
                             figure->metric == reference::Metric::h2d;
  const bool is_quoted = is_well_known && figure->result->benchmark != bench::gemm_burst;
  return (is_quoted ? 0.9 : 1) * figure->value() / figure->range.value_or(HealthyRange{}).low;
}

Fields share_row(const JudgedFigure& figure) {
  const HealthyRange range = figure.range.value_or(HealthyRange{});
  Fields row{
      {"case", describe(*figure.result)}, {"value", figure.value()}, {"healthy_from", range.low}};
  if (range.limit) {
    row.set("share", figure.value() / range.limit->value);
    row.set("least_share", range.low / range.limit->value);
  }
  return row;
}

/// A slow copy between two cards may be the other card's fault, unless all of this one's are slow.
void keep_best_peer(Figures& figures) {
  const auto is_peer = [](const JudgedFigure* it) { return it->metric == reference::Metric::peer; };
  const JudgedFigure* best = nullptr;
  for (const JudgedFigure* figure : figures) {
    if (is_peer(figure) && (best == nullptr || figure->value() > best->value())) best = figure;
  }
  std::erase_if(figures, [&](const JudgedFigure* it) { return is_peer(it) && it != best; });
}

/// See `card_band`.
std::string allowance_for_tool(const Figures& figures) {
  const auto allowed = std::ranges::find_if(figures, [](const JudgedFigure* it) {
    return it->result->method == 0 && it->result->source != "sheet" &&
           subsystem_of(it->metric) <= Subsystem::arithmetic;
  });
  if (allowed == figures.end()) return "";
  return fmt::format(" This allows 15% more for {}'s own kernels and sizes.",
                     (*allowed)->result->source);
}

Finding warn_of_low_figures(const Figures& low, Subsystem subsystem) {
  const JudgedFigure& worst = *std::ranges::min(low, {}, rank_as_evidence);
  const std::string evidence = worst.shortfall();
  const bool spans_nodes = worst.result->params.number(param::nodes) > 1.0;
  std::string next_step = spans_nodes ? "Run `gpubench network`, which measures each rail alone."
                                      : step_for_low(subsystem);
  const std::optional<CollectiveLibraryInfo>& nccl = worst.device->collective_library;
  if (is_collective(*worst.result) && nccl && !nccl->settings.empty()) {
    next_step += " NCCL's settings may be the cause too: " + nccl->settings_text() + ".";
  }
  Finding finding = warning(
      worst.device->id, "low_share",
      fmt::format("Too slow: {} ({}){}.{}", evidence, worst.range.value_or(HealthyRange{}).basis,
                  low.size() > 1 ? fmt::format(", one of {} low figures", low.size()) : "",
                  allowance_for_tool(low)),
      next_step, {{"subsystem", subsystem}, {"evidence", evidence}});
  // Its device is only the first of the cards that took part.
  if (worst.metric == reference::Metric::all_reduce) finding.data.set("collective", true);
  if (spans_nodes) finding.data.set("spans_nodes", true);
  for (const JudgedFigure* figure : low) finding.tables["cases"].push_back(share_row(*figure));
  return finding;
}

void judge_card(const DeviceInfo& device, Figures figures, std::vector<Finding>& findings) {
  std::vector<std::string> unjudged;
  for (const JudgedFigure* figure : figures) {
    if (!figure->range) append_unique(unjudged, figure->title());
  }
  const JudgedFigure& first = *figures.front();
  std::erase_if(figures, [](const JudgedFigure* figure) { return !figure->range; });
  // Whether it is normal is what people ask of a log, so it gets an answer in any case.
  if (figures.empty() && first.result->method == 0) {
    findings.push_back({device.id, "not_judged", Severity::insight,
                        fmt::format("It cannot be said whether this is normal: {}.",
                                    device.name == unnamed_device
                                        ? "the file does not name the card"
                                        : fmt::format("for {}, {}", first.title(), first.reason))});
  }
  const bool has_low = std::ranges::any_of(figures, &JudgedFigure::is_low);
  keep_best_peer(figures);

  Finding normal{.device = device.id, .id = "normal_share"};
  std::vector<std::string> healthy;
  for (const Subsystem subsystem :
       {Subsystem::memory, Subsystem::arithmetic, Subsystem::host_link, Subsystem::fabric}) {
    Figures own = figures;
    std::erase_if(own,
                  [&](const JudgedFigure* it) { return subsystem_of(it->metric) != subsystem; });
    Figures low = own;
    std::erase_if(low, [](const JudgedFigure* it) { return !it->is_low(); });
    if (!low.empty()) findings.push_back(warn_of_low_figures(low, subsystem));
    if (!own.empty()) healthy.push_back(subsystem_words(subsystem));
    for (const JudgedFigure* figure : own) normal.tables["cases"].push_back(share_row(*figure));
  }
  if (has_low || healthy.empty()) return;
  normal.text =
      fmt::format("Normal for this card: {}.{}{}", join(healthy, "; "), allowance_for_tool(figures),
                  unjudged.empty() ? "" : " Not judged: " + join(unjudged, ", ") + ".");
  findings.push_back(std::move(normal));
}

}  // namespace

std::vector<Finding> judge_shares(const Run& run) {
  const std::vector<JudgedFigure> figures = judge_figures(run);
  std::map<const DeviceInfo*, Figures> by_device;
  for (const JudgedFigure& figure : figures) by_device[figure.device].push_back(&figure);
  std::vector<Finding> findings;
  for (const auto& [device, own] : by_device) judge_card(*device, own, findings);
  return findings;
}

}  // namespace gpubench::findings
