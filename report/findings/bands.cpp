// The healthy range of a card's memory and arithmetic.

#include "report/findings/bands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <array>
#include <vector>
#include "core/names.hpp"
#include "report/findings/analysis.hpp"
#include "report/findings/limits.hpp"
#include "report/reference/peaks.hpp"
#include "report/reference/table.hpp"

namespace gpubench::findings {
namespace {

using reference::CardClass;
using reference::FigureKind;
using reference::Metric;
using reference::PublishedFigure;

/// The least healthy share of what the model was measured to reach, and of its peak for a model
/// that nobody has measured.
struct Shares {
  double of_usual;
  double of_peak;
};
struct Tolerance {
  Shares memory;
  Shares vector;
  Shares gemm;
};

/// Published figures of one data-centre model lie within a tenth of each other, and within 15% for
/// GEMM, which runs at the power limit. Desktop cards differ in clocks and coolers, and a laptop's
/// power limit is anything from half of the highest. Of the peak, memory reaches from 68% (GDDR
/// with ECC), multiply-adds from 91%, and GEMM from 45% (an A10, at 150 W).
Tolerance tolerance_of(CardClass card_class) {
  switch (card_class) {
    case CardClass::datacenter: return {{0.88, 0.66}, {0.88, 0.8}, {0.85, 0.35}};
    case CardClass::desktop: return {{0.75, 0.55}, {0.75, 0.65}, {0.7, 0.35}};
    default: return {{0.65, 0.5}, {0.45, 0.4}, {0.4, 0.2}};
  }
}

/// A square GEMM against the best shape: 91 to 97% on the H100, the H200 and the B200.
constexpr double square_share = 0.95;
/// The least of its burst that a healthy card keeps at its power limit: a B200 keeps 81%, an L40S
/// 78%, an H100 90% and an A100 96%.
constexpr double sustained_share = 0.8;

std::string no_figure(const BandQuery& query) {
  if (query.card != nullptr) {
    return "the reference table has no such figure for the " + query.card->model;
  }
  const DeviceInfo& device = query.device;
  const std::vector<const reference::Card*> namesakes = reference::table().named(device.name);
  if (namesakes.size() != 1 || device.slice) return "the reference table has no row for this card";
  const reference::Card& model = *namesakes.front();
  const bool units_differ = device.compute_units > 0 && model.compute_units > 0 &&
                            device.compute_units != model.compute_units;
  return units_differ
             ? fmt::format("it has {} compute units, where the {} has {}", device.compute_units,
                           model.model, model.compute_units)
             : fmt::format("it has {} of memory, where the {} has {} GB",
                           format_bytes(device.memory_bytes), model.model, model.memory_gb);
}

/// A figure of another kernel is no usual figure, but it bounds this one. So does the copy
/// engine's, which kernels beat. Reading is the fastest, by up to a tenth.
std::optional<HealthyRange> range_from_other_kernel(const BandQuery& query, double share) {
  if (query.metric == Metric::d2d) return std::nullopt;
  if (query.metric != Metric::read && query.metric != Metric::triad) share *= 0.95;
  for (const Metric other :
       {Metric::copy, Metric::triad, Metric::d2d, Metric::write, Metric::read}) {
    if (const std::optional<PublishedFigure> figure = query.usual(other)) {
      HealthyRange range =
          range_below(query, *figure, other == Metric::read ? 0.93 * share : share);
      range.usual.reset();
      range.basis += " in " + reference::title_of(other);
      return range;
    }
  }
  return std::nullopt;
}

Band memory_band(const BandQuery& query, Shares shares) {
  const double bytes = usable_number(query.result.params, param::bytes);
  if (bytes > 0 &&
      (bytes < 128 * MiB || bytes < 2 * static_cast<double>(query.device.cache_bytes))) {
    return "the array is too small to show the memory's rate";
  }

  const std::optional<Limit> bus = memory_peak(query.device, query.card);
  std::optional<HealthyRange> range;
  // A slice's share of the memory is not its share of the compute units.
  if (!query.device.slice) {
    range = published_range(query, shares.of_usual);
    if (!range) range = range_from_other_kernel(query, shares.of_usual);
  }
  if (!range && bus) {
    // An H20's copy engine reaches half of the bus, and AMD's kernels from 61%.
    const bool is_nvidia = reference::is_nvidia(query.device, query.card);
    const double of_peak = query.metric == Metric::d2d ? 0.44 : is_nvidia ? shares.of_peak : 0.5;
    range = range_below(*bus, of_peak, Unit::gigabytes);
  }
  if (!range) return no_figure(query);
  range->low *= size_factor(bytes, range->low, 3000);
  range->limit = bus;
  return *range;
}

Band vector_band(const BandQuery& query, Shares shares) {
  const std::optional<Limit> peak = reference::peak_of(query.device, query.card, query.metric);
  if (std::optional<HealthyRange> range = published_range(query, shares.of_usual)) {
    range->limit = peak;
    return *range;
  }
  if (!peak) return no_figure(query);
  // AMD's peaks count packed and dual issue, which the compiler may not use, and its fp64 reaches
  // from 67%.
  const double share = reference::is_nvidia(query.device, query.card) ? shares.of_peak
                       : query.metric == Metric::fp64                 ? 0.6
                                                                      : 0.35;
  return range_below(*peak, share, query.result.unit);
}

bool is_burst(const Result& result) { return result.benchmark == bench::gemm_burst; }

/// The query's GEMM against one published figure, which is its like only if it has the same type
/// and was timed in the same way. `share` already allows for another type.
HealthyRange gemm_range_from(const BandQuery& query, Metric metric, const PublishedFigure& figure,
                             double share) {
  const Fields& params = query.result.params;
  const bool is_square =
      params.number(param::m) == params.number(param::k) || !is_burst(query.result);
  const bool of_burst = figure.kind == FigureKind::burst;
  if (figure.source.best_shape && is_square) share *= square_share;
  if (of_burst && !is_burst(query.result)) share *= sustained_share;

  HealthyRange range = range_below(query, figure, share);
  if (metric != query.metric) range.basis += " in " + reference::title_of(metric);
  if (!figure.is_users) range.basis += of_burst ? " in a burst" : " at their power limit";
  if (metric != query.metric || of_burst != is_burst(query.result)) range.usual.reset();
  return range;
}

/// From the nearest figure that the row has.
std::optional<HealthyRange> published_gemm_range(const BandQuery& query, double share) {
  if (query.published(query.metric, FigureKind::pass_mark)) return published_range(query, share);

  std::vector<std::pair<Metric, double>> types{{query.metric, share}};
  if (!query.has_users_figure()) {
    // fp16's longer mantissas draw more power. Fast accumulation gains up to a fifth.
    if (query.metric == Metric::gemm_fp16) types.emplace_back(Metric::gemm_bf16, 0.93 * share);
    if (query.metric == Metric::gemm_fp8) types.emplace_back(Metric::gemm_fp8_fast, share / 1.2);
    if (query.metric == Metric::gemm_fp8_fast) types.emplace_back(Metric::gemm_fp8, share);
  }
  std::array kinds{FigureKind::sustained, FigureKind::burst};
  if (is_burst(query.result)) std::ranges::reverse(kinds);
  for (const FigureKind kind : kinds) {
    for (const auto& [metric, type_share] : types) {
      if (const std::optional<PublishedFigure> figure = query.published(metric, kind)) {
        return gemm_range_from(query, metric, *figure, type_share);
      }
    }
  }
  return std::nullopt;
}

/// A type that nobody has measured reaches much the same share of its peak as bf16 does, and fp8
/// up to a fifth less.
std::optional<HealthyRange> range_from_bf16(const BandQuery& query, const Limit& peak,
                                            double share) {
  const std::optional<PublishedFigure> bf16 = query.usual(Metric::gemm_bf16);
  const auto bf16_peak = reference::peak_of(query.device, query.card, Metric::gemm_bf16);
  const bool is_alike = query.metric != Metric::gemm_fp32 && query.metric != Metric::gemm_int8;
  if (!bf16 || !bf16_peak || !is_alike) return std::nullopt;

  const bool is_fp8 = query.metric == Metric::gemm_fp8 || query.metric == Metric::gemm_fp8_fast;
  const double least_bf16 = gemm_range_from(query, Metric::gemm_bf16, *bf16, share).low;
  return range_below(peak, least_bf16 / bf16_peak->value * (is_fp8 ? 0.8 : 0.95),
                     query.result.unit);
}

/// Lowers a range for a product that is smaller, longer or less sure than the published one.
void allow_for_method(const BandQuery& query, bool is_small_square, HealthyRange& range) {
  // At 4096, an A100 and an H100 give 6 to 10% less than at 8192, as they do once they are hot.
  if (is_small_square) range.low *= 0.9;
  if (query.result.benchmark == bench::gemm_sustained) range.low *= 0.9;

  // A card that is still warm from other work has no burst, and is healthy at its sustained rate.
  const auto sustained = query.published(query.metric, FigureKind::sustained);
  if (sustained && is_burst(query.result)) {
    range.low = std::min(range.low, range_below(query, *sustained, 1).low);
  }
}

Band gemm_band(const BandQuery& query, Shares shares) {
  double side = 8192;  // Another tool may not say.
  double multiply_adds = 1;
  for (const ParamName name : {param::m, param::n, param::k}) {
    side = std::min(side, query.result.params.number(name).value_or(side));
    multiply_adds *= query.result.params.number(name).value_or(8192);
  }
  // A best shape may have one short side.
  const bool is_best_shape =
      is_burst(query.result) && side >= 1024 && side < 4000 && multiply_adds >= 5e10;
  if (side < 4000 && !is_best_shape) return "the matrices are too small to fill the card";

  const std::optional<Limit> peak = reference::peak_of(
      query.device, query.card, query.metric == Metric::gemm_fp32 ? Metric::fp32 : query.metric);
  std::optional<HealthyRange> range = published_gemm_range(query, shares.of_usual);
  if (!range && peak) range = range_from_bf16(query, *peak, shares.of_usual);
  if (!range && peak) {
    // NVIDIA's boards have the power for 58% or more, except in int8.
    const bool is_well_fed = query.card != nullptr &&
                             query.card->fabric == reference::Fabric::nvswitch &&
                             query.metric != Metric::gemm_int8;
    range = range_below(*peak, is_well_fed ? 0.52 : shares.of_peak, query.result.unit);
  }
  if (!range) return no_figure(query);

  if (!query.published(query.metric, FigureKind::pass_mark)) {
    allow_for_method(query, side < 8192 && !is_best_shape, *range);
  }
  range->limit = peak;
  return *range;
}

Band card_band(const BandQuery& query) {
  const Tolerance tolerance = tolerance_of(reference::class_of(query.device, query.card));
  Band band = query.metric <= Metric::d2d        ? memory_band(query, tolerance.memory)
              : query.metric < Metric::gemm_fp64 ? vector_band(query, tolerance.vector)
                                                 : gemm_band(query, tolerance.gemm);
  // Other tools use smaller arrays and untuned kernels. What someone typed is taken as it stands.
  const bool is_other_tool = query.result.method == 0 && query.result.source != "sheet";
  auto* range = std::get_if<HealthyRange>(&band);
  if (range != nullptr && is_other_tool) range->low *= 0.85;
  return band;
}

}  // namespace

std::optional<PublishedFigure> BandQuery::published(Metric wanted, FigureKind kind) const {
  return card == nullptr ? std::nullopt : card->published(wanted, kind);
}

std::optional<PublishedFigure> BandQuery::usual(Metric wanted) const {
  return card == nullptr ? std::nullopt : card->usual(wanted);
}

bool BandQuery::has_users_figure() const {
  return card != nullptr && card->measured.contains(metric) &&
         card->measured.find(metric)->second.is_users;
}

HealthyRange range_below(const BandQuery& query, const PublishedFigure& usual, double share) {
  const bool is_arithmetic = subsystem_of(query.metric) == Subsystem::arithmetic;
  const double units = is_arithmetic ? reference::unit_share(query.device, *query.card) : 1;
  const std::string figure = format_figure(units * usual.value, query.result.unit);
  const std::string cards = query.card->model + (units < 1 ? " slices of this size" : " cards");
  if (usual.kind == FigureKind::pass_mark) {
    return {
        .low = units * usual.lowest,
        .basis = fmt::format("the pass mark of {} for {} is {}", usual.source.name, cards, figure)};
  }
  return {.low = units * std::min(share * usual.value, 0.97 * usual.lowest),
          .usual = units * usual.value,
          .basis = fmt::format("{}healthy {} reach {}",
                               usual.is_users ? "by your reference file, " : "", cards, figure)};
}

std::optional<HealthyRange> published_range(const BandQuery& query, double share) {
  const std::optional<PublishedFigure> usual = query.usual(query.metric);
  const std::optional<PublishedFigure> mark = query.published(query.metric, FigureKind::pass_mark);
  // Some marks are set for one tool, above what healthy cards read with others.
  const bool is_mark_sound = mark && (!usual || mark->is_users || mark->lowest <= usual->lowest);
  if (!is_mark_sound) {
    return usual ? std::optional{range_below(query, *usual, share)} : std::nullopt;
  }

  HealthyRange range = range_below(query, *mark, 1);
  if (usual) range.usual = range_below(query, *usual, 1).usual;
  return range;
}

HealthyRange range_below(const Limit& limit, double share, Unit unit) {
  return {
      .low = share * limit.value,
      .limit = limit,
      .basis = fmt::format("the limit is {}: {}", format_figure(limit.value, unit), limit.basis)};
}

double size_factor(double bytes, double gigabytes_per_second, double fixed_ns) {
  return bytes > 0 ? bytes / (bytes + fixed_ns * gigabytes_per_second) : 1;
}

Band band_of(const BandQuery& query) {
  Band band;
  switch (query.metric) {
    case Metric::h2d:
    case Metric::d2h: band = host_link_band(query); break;
    case Metric::peer: band = peer_band(query); break;
    case Metric::all_reduce: band = all_reduce_band(query); break;
    default: band = card_band(query);
  }
  // Our own figure would have been rejected. A typed one may be a data sheet's, with sparsity.
  const auto* range = std::get_if<HealthyRange>(&band);
  if (range != nullptr && range->limit && query.value() > 1.6 * range->limit->value) {
    return "it is far above the limit: " + range->limit->basis;
  }
  return band;
}

}  // namespace gpubench::findings
