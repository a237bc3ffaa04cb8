#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/result.hpp"
#include "core/statistics.hpp"
#include "report/verdict/health/assessment.hpp"
#include "suites/harness/traits.hpp"

/// Figures side by side. Everything here points into the runs that it was made from.
namespace gpubench::compare {

/// A device, the identical cards of a machine, or in a grid of totals all that is added up.
struct Column {
  std::string label;
  std::string hardware;  ///< "4 x NVIDIA H100".
  const Run* run = nullptr;
  std::vector<const DeviceInfo*> devices;
  std::optional<double> price;
  std::optional<Outcome> health;  ///< Empty for an offer, which no one has run.
  std::string fault;              ///< "fails its health check (NVLink is down)".
};

enum class RatioOutcome : std::uint8_t {
  tie,  ///< Within noise.
  better,
  worse,
  no_direction,  ///< Neither more nor less of the figure is better.
  other_method,  ///< The benchmark changed between the two runs.
};
constexpr auto names_of(RatioOutcome /*tag*/) {
  return std::array{"tie", "better", "worse", "no_direction", "other_method"};
}

/// Of two figures, or the mean of several such. Above 1 is better. Distances are in logarithms.
struct Ratio {
  double value = 1;
  double below = 0;  ///< From the value to each end of its 95% interval.
  double above = 0;
  bool has_interval = false;  ///< If not, those distances cover only the figures that have one.
  double noise = 0;           ///< The least difference that counts, however narrow the interval.
  bool imported = false;      ///< It rests on a figure that gpubench did not measure.
  RatioOutcome outcome = RatioOutcome::tie;

  Estimate estimate() const {
    if (!has_interval) return {.value = value};
    return {value, value / std::exp(below), value * std::exp(above)};
  }
  bool is_judged() const { return outcome <= RatioOutcome::worse; }
};

/// Why a figure, or one card's part in it, is missing.
struct Gap {
  std::optional<Status> status;  ///< Empty when the file does not have the case.
  std::string reason;

  std::string word() const { return status ? name_of(*status) : "missing"; }
  bool failed() const { return status && is_failure(*status); }
  bool operator==(const Gap&) const = default;
};

/// What one column has for one case. With no figure, it has a gap.
struct Entry {
  std::optional<Estimate> figure;
  double noise = 0;                    ///< As in a ratio.
  std::vector<const Result*> results;  ///< Those behind the figure, from the lowest to the highest.
  /// The back end, the kind of device and the implementation. Each such line has its own revisions,
  /// so only within one do different methods mean that the benchmark changed.
  std::string lineage;
  Fields sizes;
  std::vector<Gap> gaps;
  std::optional<Ratio> ratio;  ///< To the first column.

  /// These need a figure.
  const Result& typical() const { return *results.at(results.size() / 2); }
  double least() const { return results.front()->value.value_or(0); }
  double most() const { return results.back()->value.value_or(0); }

  bool failed() const { return std::ranges::any_of(gaps, &Gap::failed); }
};

enum class Role : std::uint8_t {
  plain,
  best_implementation,
  one_implementation,  ///< Left out of means, where the best stands for it.
};

/// A key figure that no benchmark measures.
inline constexpr std::string_view memory_capacity = "memory.capacity";

struct Case {
  std::string benchmark;
  Fields setting;
  Unit unit = Unit::count;
  Better better = Better::neither;
  Role role = Role::plain;
  std::optional<KeyFigure> key;
  std::vector<Entry> entries;  ///< One for each column.
  std::string derived_unit;    ///< Replaces `unit` where no benchmark has such a one: "GiB".

  std::string suite() const { return benchmark.substr(0, benchmark.find('.')); }
  /// One figure stands for all the cards that took part.
  bool is_collective() const { return suite() == "collective"; }
};

/// The first column is the reference.
struct Grid {
  std::vector<Column> columns;
  std::vector<Case> cases;
  bool derived = false;  ///< Its figures are sums, and no one measured them.
};

using Cases = std::vector<const Case*>;

}  // namespace gpubench::compare
