#include "report/findings/collapse.hpp"

#include <algorithm>
#include <vector>

#include <numeric>
#include "core/names.hpp"
#include "report/findings/trace.hpp"
#include "report/reference/table.hpp"
#include "suites/shared/endurance_run.hpp"

namespace gpubench::findings {

namespace {

double usual_rate(std::span<const double> rates) {
  std::vector<double> sorted{rates.begin(), rates.end()};
  std::ranges::sort(sorted);
  return sorted[(sorted.size() - 1) * 4 / 5];
}

/// A window ends with the first step past its length. The first window is one step alone.
double longest_healthy_window(const Result& result, std::span<const double> lengths) {
  constexpr double slack_seconds = 3;
  double usual = window_seconds(result.params.number(param::seconds).value_or(60));
  if (lengths.size() > 3) {
    usual = std::max(usual, std::ranges::min(lengths.subspan(1, lengths.size() - 2)));
  }
  const double step = lengths.size() == 1 ? 0 : std::min(lengths[0], lengths[1]);
  return 1.5 * usual + 2 * step + slack_seconds;
}

}  // namespace

/// Healthy cards lose a tenth or so as they meet their power limit, and a laptop's lose far more.
double least_lasting_share(const DeviceInfo& device) {
  return reference::is_laptop(device) || device.is_cpu() ? 0.55 : 0.75;
}

std::optional<Collapse> find_collapse(const DeviceInfo& device, const Result& result) {
  const auto rates = column_of(result, "rate");
  const auto seconds = column_of(result, "seconds");
  if (rates.size() < 4 || seconds.size() != rates.size()) return std::nullopt;
  const double usual = usual_rate(rates);
  const double threshold = least_lasting_share(device) * usual;

  Collapse longest{.usual = usual};
  std::size_t count = 0;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    count = rates[i] < threshold ? count + 1 : 0;
    if (count > longest.count) longest = {.first = i + 1 - count, .count = count, .usual = usual};
  }
  if (longest.count < 2) return std::nullopt;  // One window alone is a hiccup of the host.
  longest.start_seconds = longest.first == 0 ? 0 : seconds[longest.first - 1];
  longest.seconds = longest.of(seconds).back() - longest.start_seconds;
  // The fall may come in the middle of a window, which then has a rate between the two.
  longest.is_sudden = longest.first >= 3 && rates[longest.first - 2] >= 0.9 * usual;
  return longest;
}

LostTime find_lost_time(const DeviceInfo& device, const Result& result) {
  const auto rates = column_of(result, "rate");
  const auto seconds = column_of(result, "seconds");
  if (rates.empty() || seconds.size() != rates.size()) return {};
  std::vector<double> lengths(seconds.size());
  std::adjacent_difference(seconds.begin(), seconds.end(), lengths.begin());

  const double usual = usual_rate(rates);
  const double longest = longest_healthy_window(result, lengths);
  LostTime lost{.wall_seconds = seconds.back()};
  for (std::size_t i = 0; i < rates.size(); ++i) {
    lost.frozen_seconds += std::max(0.0, lengths[i] - longest);
    if (rates[i] >= least_lasting_share(device) * usual) continue;
    ++lost.slow_windows;
    lost.slow_seconds += lengths[i];
    lost.slowest_share = std::min(lost.slowest_share, rates[i] / usual);
  }
  return lost;
}

}  // namespace gpubench::findings
