#pragma once

#include <string>
#include <variant>

#include "report/findings/norms.hpp"

namespace gpubench::findings {

struct BandQuery {
  const Run& run;
  const Result& result;
  reference::Metric metric;
  const DeviceInfo& device;
  const reference::Card* card;  ///< Null for a card with no row.
  std::size_t cards_in_run;
  double fastest_peer_copy;  ///< Of the run, in GB/s. Zero when it has none.
  double fastest_host_copy;  ///< Of the cards of this model, in either direction.

  double value() const { return result.value.value_or(0); }
  std::optional<reference::PublishedFigure> published(reference::Metric wanted,
                                                      reference::FigureKind kind) const;
  std::optional<reference::PublishedFigure> usual(reference::Metric wanted) const;
  /// Whether the user's own file has a figure for this metric.
  bool has_users_figure() const;
};

/// Why a figure that is low for its card is no proof of a fault.
struct UndecidedLoss {
  std::string reason;
};

/// The healthy range, or why there is none.
using Band = std::variant<HealthyRange, std::string, UndecidedLoss>;

Band band_of(const BandQuery& query);

/// For `band_of`: the figures that cross a link.
Band host_link_band(const BandQuery& query);
Band peer_band(const BandQuery& query);
Band all_reduce_band(const BandQuery& query);

/// Down to `share` of what healthy cards reach, or to just under the least that one has read.
HealthyRange range_below(const BandQuery& query, const reference::PublishedFigure& usual,
                         double share);
HealthyRange range_below(const Limit& limit, double share, Unit unit);
/// The first of those for the query's own metric, or from the pass mark where there is one.
/// Nothing when the row has neither.
std::optional<HealthyRange> published_range(const BandQuery& query, double share);

/// The share of a large operation's rate that one of `bytes` reaches, given its fixed cost. It is 1
/// when the size is not known.
double size_factor(double bytes, double gigabytes_per_second, double fixed_ns);

}  // namespace gpubench::findings
