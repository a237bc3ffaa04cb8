#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/device_info.hpp"
#include "core/fields.hpp"
#include "core/topology.hpp"
#include "core/units.hpp"
#include "core/verdict.hpp"

namespace gpubench {

enum class Status : std::uint8_t { ok, skipped, wrong, implausible, error, crashed, timeout };
constexpr auto names_of(Status /*tag*/) {
  return std::array{"ok", "skipped", "wrong", "implausible", "error", "crashed", "timeout"};
}
constexpr bool is_failure(Status status) {
  return status != Status::ok && status != Status::skipped;
}

/// Named columns of numbers: stamps of warps and blocks, or a rate over time.
using Trace = std::map<std::string, std::vector<double>>;

/// What the hardware cannot exceed, in the unit of the result that carries it.
struct Limit {
  double value = 0;
  std::string basis;  ///< "PCIe 5.0 x16", or the source of a published figure.

  bool operator==(const Limit&) const = default;
};

/// One case: a benchmark with one setting of its parameters, on one device.
struct Result {
  std::string device;
  std::string benchmark;
  Fields params;
  std::vector<std::string> sweep;  ///< The parameters that the benchmark sweeps.
  int method = 1;                  ///< 0 for a figure that gpubench did not measure.
  std::string source;              ///< Of such a figure: the other tool, or a typed sheet.
  std::string caveat;              ///< How that source's method differs from ours.
  bool headline = false;
  Status status = Status::ok;
  std::string reason;
  Unit unit = Unit::count;
  Better better = Better::neither;
  std::optional<double> value;
  std::optional<double> low;
  std::optional<double> high;
  std::vector<std::vector<double>> rounds;
  std::optional<Limit> limit;
  Fields choices;  ///< Tuning, which a later run can replay.
  Fields details;  ///< Further facts of the measurement, such as a product's error.
  std::vector<std::string> warnings;
  Conditions conditions;
  Trace trace;

  /// Gives the case a status other than `ok`, and withdraws its figures.
  void reject(Status new_status, std::string why);
  /// Gives it the value and the interval that follow from its rounds, of which it must have one.
  void estimate();
  /// For a direct copy between two devices that the driver does not allow.
  void skip_for_no_peer_access();
  bool lacks_peer_access() const;
  /// Its kernel has run on no card of this kind yet, so its speed is shown and not judged.
  bool is_untried() const { return details.text("untried") == "true"; }
  /// The parameters that all points of its sweep share.
  Fields setting() const { return params.without(sweep); }

  bool operator==(const Result&) const = default;
};

/// "transfer.h2d (pinned, copy, 256 MiB)".
std::string describe(const Result& result);

/// Gives a case of an earlier file the details that its reason alone used to tell.
void upgrade_stored(Result& result);
enum class Severity : std::uint8_t {
  detail,   ///< Evidence for those who ask.
  insight,  ///< Explains a headline.
  warning,  ///< Something is wrong, and the text says what to do.
};
constexpr auto names_of(Severity /*tag*/) { return std::array{"detail", "insight", "warning"}; }

struct Finding {
  std::string device;
  std::string id;
  Severity severity = Severity::insight;
  std::string text;
  Fields data;
  std::map<std::string, std::vector<Fields>> tables;  ///< Stored in `data`, as arrays.

  bool operator==(const Finding&) const = default;
};

struct Host {
  std::string name;
  std::string os;
  std::string kernel;
  std::string cpu;
  int cpus = 0;
  std::int64_t memory_bytes = 0;
  std::vector<int> numa_nodes;  ///< Those that have memory which this process may use.

  bool operator==(const Host&) const = default;
};

/// The content of a result file.
struct Run {
  bool complete = true;
  std::string tool_version;
  std::string time;
  double seconds = 0;
  std::string profile;
  bool parallel = false;
  std::optional<double> budget_seconds;
  int unmapped = 0;  ///< Figures of another tool's file that have no counterpart, and are left out.
  Host host;
  Topology topology;
  std::vector<DeviceInfo> devices;
  std::vector<Result> results;
  std::vector<Finding> findings;
  std::vector<std::string> expectations;  ///< Each `--expect`, which holds whenever it is judged.
  /// What the results alone may not show again: the doctor's faults, a log's errors, and the
  /// verdict that the run was saved with.
  Verdict recorded;
  /// The id must be one of `devices`.
  const DeviceInfo& device(std::string_view id) const;

  bool operator==(const Run&) const = default;
};

}  // namespace gpubench
