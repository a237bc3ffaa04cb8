#include "report/verdict/fleet/pairs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <set>
#include <tuple>

#include "core/statistics.hpp"
#include "report/verdict/fleet/robust.hpp"

namespace gpubench::fleet {
namespace {

struct UsualRate {
  double median = 0;
  double least = 0;  ///< A pair under this is slow.
};

/// One bad node of four slows half of the pairs, so the median of all is no guide. Only the faster
/// half says what is usual, and how much healthy pairs differ.
UsualRate usual_rate(std::vector<double> rates, double tolerance) {
  std::ranges::sort(rates, std::greater{});
  std::vector<double> faster;
  for (const double rate : std::span{rates}.first((rates.size() + 1) / 2)) {
    faster.push_back(score_of(rate, Better::higher));
  }
  // Most pairs may be slow, as behind one bad uplink.
  if (std::vector<double> best = faster_class(faster, std::log(1.5)); !best.empty()) {
    const double usual = std::exp(median(best));
    return {usual, std::min((1 - tolerance) * usual, std::exp(best.back()) / 1.2)};
  }
  // Half of a normal distribution has 0.59 of the whole's median absolute deviation.
  const double noise = outlier_threshold(robust_sigma(faster) / 0.59, 0, rates.size());
  // Half the rate is slow, however noisy the others look.
  const double share = std::min(1 - tolerance, std::exp(-std::min(noise, std::numbers::ln2)));
  // The upper quartile, or among a few pairs the best.
  const double anchor = rates[rates.size() < 8 ? 0 : rates.size() / 4];
  std::erase_if(rates, [&](double it) { return it < share * anchor; });
  const double usual = median(rates);
  return {usual, share * usual};
}

/// By size, for those that at least half of the logs with figures reached.
using UsualRates = std::map<std::int64_t, UsualRate>;

UsualRates usual_rates(const std::vector<const PairLog*>& logs, double tolerance) {
  std::map<std::int64_t, std::vector<double>> by_size;
  for (const PairLog* log : logs) {
    for (const auto& [bytes, rate] : log->rates) by_size[bytes].push_back(rate);
  }
  UsualRates usual;
  for (const auto& [bytes, rates] : by_size) {
    if (rates.size() < least_pairs_to_judge || 2 * rates.size() < logs.size()) continue;
    usual[bytes] = usual_rate(rates, tolerance);
  }
  return usual;
}

/// At its largest size that has a usual rate, since small ones time the hosts more than the link.
NodePair judge_pair_log(const PairLog& log, const UsualRates& usual, bool pair_has_figures) {
  NodePair pair{.hosts = log.hosts, .log = &log};
  const auto as = [&](PairState state, std::string reason) {
    pair.state = state;
    pair.reason = std::move(reason);
    return pair;
  };
  if (!log.failure.empty()) {
    return as(PairState::failed, log.rail ? log.where() + ", " + log.failure : log.failure);
  }
  if (log.rates.empty()) {
    return as(pair_has_figures ? PairState::incomplete : PairState::failed,
              log.collective + " stops before its first figure: it hung, or the log was cut off");
  }
  std::tie(pair.bytes, pair.rate) = *log.rates.rbegin();
  for (const auto& [bytes, rate] : log.rates) {
    if (!usual.contains(bytes)) continue;
    pair.bytes = bytes;
    pair.rate = rate;
  }
  const double rate = log.rates.at(pair.bytes);
  const auto as_slow = [&](const std::string& norm) {
    return as(PairState::slow,
              fmt::format("{} {}{}, where {}", format_figure(rate, Unit::gigabytes), log.where(),
                          log.rail ? "" : " at " + format_bytes(pair.bytes), norm));
  };
  if (usual.contains(pair.bytes)) pair.usual = usual.at(pair.bytes).median;
  if (log.range && log.rates.rbegin()->second < log.range->low) return as_slow(log.range->basis);
  if (!pair.usual) {
    return log.range ? as(PairState::ok, "")
                     : as(PairState::unjudged, "too few other pairs ran the same test");
  }
  // What the others reach beyond a rail's own rate is no fault of this one.
  const bool fills_rail = log.range && log.range->limit && rate >= 0.85 * log.range->limit->value;
  if (rate < usual.at(pair.bytes).least && !fills_rail) {
    return as_slow("other pairs reach " + format_figure(*pair.usual, Unit::gigabytes));
  }
  if (pair.bytes == usual.rbegin()->first) return as(PairState::ok, "");
  return as(PairState::incomplete, fmt::format("{} stops after {}: it hung, or the log was cut off",
                                               log.collective, format_bytes(pair.bytes)));
}

}  // namespace

std::vector<NodePair> judge_pair_logs(std::span<const PairLog> logs, double tolerance) {
  std::map<std::string, std::vector<const PairLog*>> by_setting;
  std::set<Hosts> with_figures;
  for (const PairLog& log : logs) {
    if (log.rates.empty()) continue;
    by_setting[log.setting].push_back(&log);
    with_figures.insert(log.hosts);
  }
  std::map<std::string, UsualRates> usual;
  for (const auto& [setting, alike] : by_setting) usual[setting] = usual_rates(alike, tolerance);

  std::vector<NodePair> pairs;
  pairs.reserve(logs.size());
  for (const PairLog& log : logs) {
    pairs.push_back(judge_pair_log(log, usual[log.setting], with_figures.contains(log.hosts)));
  }
  std::ranges::stable_sort(pairs, {}, [](const NodePair& it) {
    return std::tuple{it.state, it.change().value_or(0), it.log->rail ? it.rate : std::nullopt};
  });
  std::set<Hosts> seen;
  std::vector<NodePair> worst;
  for (NodePair& pair : pairs) {
    if (pair.log->spans_all || seen.insert(pair.hosts).second) worst.push_back(std::move(pair));
  }
  return worst;
}

}  // namespace gpubench::fleet
