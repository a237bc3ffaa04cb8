#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/names.hpp"
#include "core/result.hpp"
#include "suites/harness/traits.hpp"

namespace gpubench {

class Trial;

/// How closely a profile follows the ladders.
enum class Detail : std::uint8_t { coarse, normal, fine };
constexpr auto names_of(Detail /*tag*/) { return std::array{"coarse", "normal", "fine"}; }

/// What a benchmark may look at to choose its cases.
struct Scope {
  const Host& host;
  const DeviceInfo& device;
  std::span<const DeviceInfo> peers;  ///< The other selected devices of the same driver.
  Fields setting;                     ///< The parameters chosen so far.
  Detail detail = Detail::normal;

  /// How many of the peers come before the device, by their ids.
  std::size_t place() const;
  std::int64_t whole(std::string_view name) const {
    return static_cast<std::int64_t>(setting.number(name).value_or(0));
  }
};

constexpr const char* needs_second_device = "it needs a second device of the same driver";

enum class AxisKind : std::uint8_t { choice, count, bytes, device, text };
constexpr auto names_of(AxisKind /*tag*/) {
  return std::array{"choice", "count", "bytes", "device", "text"};
}

using Values = std::vector<Value>;

/// A parameter, with the values that `--set` may give it.
struct Axis {
  std::string name;
  AxisKind kind = AxisKind::count;
  std::vector<std::string> choices;
  std::int64_t least = 1;
  std::int64_t most = std::int64_t{1} << 24;
  /// The values without `--set`. None leaves the parameter out; no function means every choice.
  std::function<Values(const Scope&)> defaults;
  /// Defaults that only a profile of fine detail has time for.
  Values fine_only;
  /// The value that a case has when it does not name the parameter, and so never names.
  std::optional<Value> implied;
};

Axis choice_axis(std::string name, std::vector<std::string> choices,
                 std::function<Values(const Scope&)> defaults = {});
Axis count_axis(std::string name, std::function<Values(const Scope&)> defaults = {});
Axis bytes_axis(std::function<Values(const Scope&)> defaults = {});

/// Defaults that are the same on every device.
std::function<Values(const Scope&)> always(Values values);

/// The curve that a benchmark measures for each setting of its other parameters.
struct Sweep {
  std::vector<Axis> axes;
  std::function<std::vector<Fields>(const Scope&)> ladder;
  std::function<Fields(const Scope&)> headline;
  /// At each Detail, every n-th point of the ladder is measured.
  std::array<std::size_t, 3> steps{1, 1, 1};
};

using Ladder = std::vector<std::int64_t>;

/// `first`, twice that, and so on up to `last`.
Ladder doubling(std::int64_t first, std::int64_t last);

/// A sweep of one parameter.
Sweep sweep_of(Axis axis, std::function<Ladder(const Scope&)> ladder,
               std::function<std::int64_t(const Scope&)> headline,
               std::array<std::size_t, 3> steps = {1, 1, 1});

/// Whether several devices may run a benchmark at the same time.
enum class Concurrency : std::uint8_t {
  exclusive,     ///< Never: it uses the host's memory, links or driver locks.
  with_peers,    ///< Never, and it drives the device's peers too.
  independent,   ///< Where they share nothing, or with `--parallel`.
  simultaneous,  ///< Always, and in one round only: it is a long test of the whole machine.
};

/// An entry of the catalogue.
struct Benchmark {
  std::string name;
  std::string summary;
  Unit unit = Unit::count;
  std::function<Unit(const Fields& setting)> unit_for;  ///< Where some settings have another.
  Better better = Better::higher;
  /// Where older results have no `choices`: those that name what they ran, for replaying them.
  std::function<Fields(const DeviceInfo&)> untuned;
  Concurrency concurrency = Concurrency::independent;
  std::vector<Axis> axes;
  Sweep sweep;
  /// Whether a setting is left to another device, so that this one has no case for it.
  std::function<bool(const Scope&)> is_left_out;
  /// Why a setting does not apply to a device. Empty, or no function, when it does.
  std::function<std::string(const Scope&)> refusal;
  void (*run)(Trial&) = nullptr;
  /// Allocates the host memory of a case ahead of time, and leaves it to the pool.
  void (*stock_up)(Trial&) = nullptr;
  /// What limits a setting's rate. Every benchmark that measures a rate must say.
  std::function<Bound(const Fields& setting)> bound;
  std::vector<KeyFigure> key_figures;
  std::vector<ChartSpec> charts;

  Unit unit_of(const Fields& setting) const { return unit_for ? unit_for(setting) : unit; }
  /// The fixed and the swept ones.
  std::vector<Axis> all_axes() const;
};

/// A bound that is the same for every setting.
std::function<Bound(const Fields&)> bound_by(Bottleneck bottleneck, int cached_arrays = 0);

/// An entry for the time that the host spends on a call.
Benchmark host_cost(std::string name, std::string summary, void (*run)(Trial&),
                    std::vector<Axis> axes = {});

}  // namespace gpubench
