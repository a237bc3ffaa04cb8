#include "report/verdict/compare/offers.hpp"

#include <fmt/core.h>

#include <regex>

#include "core/error.hpp"
#include "core/names.hpp"
#include "core/result_file.hpp"
#include "core/text.hpp"
#include "report/findings/limits.hpp"
#include "report/reference/peaks.hpp"
#include "report/reference/table.hpp"

namespace gpubench::compare {
namespace {

using reference::FigureKind;
using reference::Metric;

constexpr const char* offer_backend = "reference";

const reference::Card& offered_model(const std::string& name, std::size_t count) {
  std::vector<const reference::Card*> found = reference::table().named(name);
  // Those who offer "8 x H100" mean a board of SXM cards, and say so when they do not.
  if (count >= 4 && std::ranges::any_of(found, &reference::Card::has_board_fabric)) {
    std::erase_if(found, [](const reference::Card* it) { return !it->has_board_fabric(); });
  }
  if (found.size() == 1) return *found.front();
  if (found.empty()) {
    throw UsageError{"the reference table has no " + excerpt(name) +
                     ". 'gpubench reference' lists its cards, and --reference adds your own."};
  }
  std::vector<std::string> models;
  models.reserve(found.size());
  for (const reference::Card* card : found) models.push_back(excerpt(card->model));
  throw UsageError{excerpt(name) + " could mean " + join(models, " or ") + ". Name one of them."};
}

/// The case that gpubench measures for a column of the table.
Result case_of_metric(Metric metric) {
  const std::string name = name_of(metric);
  if (metric <= Metric::triad) return {.benchmark = "memory." + name};
  if (metric == Metric::all_reduce) return {.benchmark = bench::collective_all_reduce};
  // Pairing takes a copy with no parameters for the one that people quote.
  if (metric < Metric::fp64) return {.benchmark = "transfer." + name};
  if (metric == Metric::gemm_fp8_fast) {
    return {.benchmark = bench::gemm_square,
            .params = {{param::type, "fp8"}, {param::accumulation, "fast"}}};
  }
  return {.benchmark = metric < Metric::gemm_fp64 ? bench::compute_peak : bench::gemm_square,
          .params = {{param::type, replace_all(name, "gemm_", "")}}};
}

/// A figure of an offer, and where it comes from.
struct OfferedFigure {
  double value = 0;
  std::string_view source;
  std::string caveat;
};

std::string credit_of(const reference::Source& source) {
  return fmt::format("{} ({})", source.tool.empty() ? source.name : source.tool,
                     source.url.empty() ? "no address given" : source.url);
}

std::optional<OfferedFigure> from_measurement(const reference::Card& card, Metric metric) {
  if (const auto usual = card.usual(metric)) {
    if (usual->kind == FigureKind::burst && metric >= Metric::gemm_fp64) {
      return {{usual->value, published_burst_source,
               "A burst, of which a card sustains from four fifths: " + credit_of(usual->source)}};
    }
    return {{usual->value, published_source, credit_of(usual->source)}};
  }
  if (const auto mark = card.published(metric, FigureKind::pass_mark)) {
    return {{mark->value, pass_mark_source,
             "The least that is accepted, which healthy cards exceed: " + credit_of(mark->source)}};
  }
  if (metric != Metric::read) return std::nullopt;
  for (const Metric other : {Metric::triad, Metric::copy, Metric::write, Metric::d2d}) {
    if (const auto usual = card.usual(other)) {
      return {{usual->value, other_kernel_source,
               fmt::format("The figure for {}, which reading beats by up to a tenth: {}",
                           reference::title_of(other), credit_of(usual->source))}};
    }
  }
  return std::nullopt;
}

/// Healthy hosts reach 79 to 88% of a PCIe link, and copy engines 83 to 92% of NVLink.
std::optional<OfferedFigure> from_link(const DeviceInfo& device, const reference::Card& card,
                                       Metric metric) {
  constexpr double usual_share = 0.83;
  std::optional<Limit> link;
  if (metric == Metric::peer) link = reference::peak_of(device, &card, metric);
  if ((metric == Metric::h2d || metric == Metric::d2h) && card.pcie) {
    // Most laptops wire eight lanes to a chip that has sixteen.
    const int most_lanes = card.card_class == reference::CardClass::laptop ? 8 : 16;
    link = findings::pcie_limit(card.pcie->generation, std::min(card.pcie->width, most_lanes));
  }
  if (!link) return std::nullopt;
  return {{usual_share * link->value, scaled_link_source,
           fmt::format("The table has no measurement, so this is {:.0f}% of the link's rate, as "
                       "copies usually reach.",
                       100 * usual_share)}};
}

/// A bare peak would beat any rival's measurement: an MI300X reaches 60% of it, in bf16 and in fp8.
/// So the types that use the same units as bf16 get the share that it reaches.
std::optional<OfferedFigure> from_peak(const DeviceInfo& device, const reference::Card& card,
                                       Metric metric) {
  const std::optional<Limit> peak =
      reference::peak_of(device, &card, metric == Metric::read ? Metric::memory : metric);
  if (!peak || metric == Metric::gemm_fp8_fast) return std::nullopt;

  const bool is_alike =
      metric == Metric::gemm_tf32 || metric == Metric::gemm_fp16 || metric == Metric::gemm_fp8;
  const auto bf16 = card.usual(Metric::gemm_bf16);
  if (!is_alike || !bf16 || !card.peak.contains(Metric::gemm_bf16)) {
    return {{peak->value, published_peak_source,
             "The table has no measurement, so this is a peak, which no real run reaches."}};
  }
  const double share = bf16->value / card.peak.at(Metric::gemm_bf16).value;
  return {{share * peak->value, scaled_peak_source,
           fmt::format("The table has no measurement, so this is {:.0f}% of the published peak, as "
                       "bf16 reaches.",
                       100 * share)}};
}

std::optional<Result> offered_result(const DeviceInfo& device, const reference::Card& card,
                                     Metric metric) {
  std::optional<OfferedFigure> figure = from_measurement(card, metric);
  if (!figure) figure = from_link(device, card, metric);
  if (!figure) figure = from_peak(device, card, metric);
  if (!figure) return std::nullopt;

  Result result = case_of_metric(metric);
  result.device = device.id;
  result.method = 0;
  result.headline = true;
  result.unit = reference::unit_of(metric);
  result.better = Better::higher;
  result.value = figure->value;
  result.source = figure->source;
  result.caveat = figure->caveat;
  return result;
}

}  // namespace

Run offer_of(std::string_view cards, std::string label) {
  // "7900 XTX" is a model, and "8xH100" is not.
  static const std::regex with_count{R"((\d{1,9}) *(?:x|X |\*|×) *(.+))"};
  std::string name{trim(cards.substr(0, 200))};
  std::size_t count = 1;
  if (std::smatch parts; std::regex_match(name, parts, with_count)) {
    count = std::stoul(parts[1]);
    name = parts[2].str();
  }
  if (name.empty() || count < 1 || count > max_devices) {
    throw UsageError{
        fmt::format("{} must name a model, and from 1 to {} cards, as in 'reference:8 x H200'.",
                    excerpt(std::string{offer_prefix} + std::string{cards}), max_devices)};
  }
  const reference::Card& card = offered_model(name, count);
  Run run{.host = {.name = std::move(label)}};
  for (std::size_t i = 0; i < count; ++i) {
    const DeviceInfo& device =
        run.devices.emplace_back(DeviceInfo{.id = fmt::format("card:{}", i),
                                            .backend = offer_backend,
                                            .kind = DeviceKind::gpu,
                                            .name = card.model,
                                            .architecture = card.architecture,
                                            .compute_units = card.compute_units});
    for (std::size_t column = 0; column < names_of(Metric{}).size(); ++column) {
      const auto metric = static_cast<Metric>(column);
      const bool needs_others = metric == Metric::peer || metric == Metric::all_reduce;
      if (metric == Metric::memory || (needs_others && count == 1)) continue;
      if (metric == Metric::all_reduce && i > 0) continue;
      if (auto result = offered_result(device, card, metric)) run.results.push_back(*result);
    }
  }
  return run;
}

bool is_offer(const Run& run) {
  return !run.devices.empty() && run.devices.front().backend == offer_backend;
}

}  // namespace gpubench::compare
