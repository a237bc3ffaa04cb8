#include "report/findings/curve.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace gpubench::findings {

double usable_number(const Fields& fields, std::string_view name) {
  const double number = fields.number(name).value_or(0);
  return is_usable(number) ? number : 0;
}

double median_between(const Curve& curve, double low, double high) {
  std::vector<double> values;
  for (const Point& point : curve) {
    if (point.x >= low && point.x <= high) values.push_back(point.value);
  }
  return values.empty() ? 0 : median(values);
}

Curve rising(Curve curve) {
  // Isotonic regression on logarithms: neighbours that are out of order share their mean.
  struct Pool {
    double sum = 0;
    std::size_t count = 0;
    double mean() const { return sum / static_cast<double>(count); }
  };
  std::vector<Pool> pools;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const bool inner = i > 0 && i + 1 < curve.size();
    const double value =
        inner ? median({curve[i - 1].value, curve[i].value, curve[i + 1].value}) : curve[i].value;
    Pool pool{std::log(value), 1};
    while (!pools.empty() && pools.back().mean() > pool.mean()) {
      pool = {pool.sum + pools.back().sum, pool.count + pools.back().count};
      pools.pop_back();
    }
    pools.push_back(pool);
  }
  auto point = curve.begin();
  for (const Pool& pool : pools) {
    for (std::size_t i = 0; i < pool.count; ++i) (point++)->value = std::exp(pool.mean());
  }
  return curve;
}

double time_at(const Timings& times, double amount, double fixed_ns) {
  const auto above = times.lower_bound(amount);
  if (above == times.end()) return times.rbegin()->second * amount / times.rbegin()->first;
  std::pair<double, double> below{0, std::min(fixed_ns, above->second)};
  if (above != times.begin()) below = *std::prev(above);
  return std::lerp(below.second, above->second,
                   (amount - below.first) / (above->first - below.first));
}

double transfer_time(const Timings& times, double bytes) {
  const auto [least_bytes, least_ns] = *times.begin();
  return time_at(times, bytes, least_bytes <= latency_bound_bytes ? least_ns : 0);
}

const Point& highest(const Curve& curve) {
  return *std::ranges::max_element(curve, {}, &Point::value);
}

const Point& lowest(const Curve& curve) {
  return *std::ranges::min_element(curve, {}, &Point::value);
}

}  // namespace gpubench::findings
