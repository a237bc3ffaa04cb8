#include "suites/harness/benchmark.hpp"

#include <algorithm>
#include <utility>

namespace gpubench {

std::size_t Scope::place() const {
  const auto order = [](const DeviceInfo& it) { return std::pair{it.id.size(), it.id}; };
  return static_cast<std::size_t>(std::ranges::count_if(
      peers, [&](const DeviceInfo& peer) { return order(peer) < order(device); }));
}

Axis choice_axis(std::string name, std::vector<std::string> choices,
                 std::function<Values(const Scope&)> defaults) {
  return {.name = std::move(name),
          .kind = AxisKind::choice,
          .choices = std::move(choices),
          .defaults = std::move(defaults)};
}

Axis count_axis(std::string name, std::function<Values(const Scope&)> defaults) {
  return {.name = std::move(name), .defaults = std::move(defaults)};
}

Axis bytes_axis(std::function<Values(const Scope&)> defaults) {
  return {.name = param::bytes,
          .kind = AxisKind::bytes,
          .most = std::int64_t{1} << 53,
          .defaults = std::move(defaults)};
}

std::function<Values(const Scope&)> always(Values values) {
  return [values = std::move(values)](const Scope& /*scope*/) { return values; };
}

Ladder doubling(std::int64_t first, std::int64_t last) {
  Ladder ladder;
  for (std::int64_t point = first; point <= last; point *= 2) ladder.push_back(point);
  return ladder;
}

Sweep sweep_of(Axis axis, std::function<Ladder(const Scope&)> ladder,
               std::function<std::int64_t(const Scope&)> headline,
               std::array<std::size_t, 3> steps) {
  const std::string name = axis.name;
  return {.axes = {std::move(axis)},
          .ladder =
              [name, ladder = std::move(ladder)](const Scope& scope) {
                std::vector<Fields> points;
                for (const std::int64_t point : ladder(scope)) points.push_back({{name, point}});
                return points;
              },
          .headline = [name, headline = std::move(headline)](
                          const Scope& scope) { return Fields{{name, headline(scope)}}; },
          .steps = steps};
}

std::function<Bound(const Fields&)> bound_by(Bottleneck bottleneck, int cached_arrays) {
  return [=](const Fields& /*setting*/) { return Bound{bottleneck, cached_arrays}; };
}

Benchmark host_cost(std::string name, std::string summary, void (*run)(Trial&),
                    std::vector<Axis> axes) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .unit = Unit::nanoseconds,
          .better = Better::lower,
          .concurrency = Concurrency::exclusive,
          .axes = std::move(axes),
          .run = run};
}

std::vector<Axis> Benchmark::all_axes() const {
  std::vector<Axis> all = axes;
  all.insert(all.end(), sweep.axes.begin(), sweep.axes.end());
  return all;
}

}  // namespace gpubench
