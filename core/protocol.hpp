#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/driver_facts.hpp"
#include "core/network_orders.hpp"
#include "core/result.hpp"

/// What the supervisor and its workers say to each other. A worker reads one `Request` from
/// standard input, and writes a `Record` a line to a pipe of its own, since drivers write to
/// standard output.
namespace gpubench {

/// How long one case is sampled in one round.
struct Sampling {
  double sample_seconds = 0.005;  ///< Operations are batched until a sample lasts this long.
  int min_samples = 5;
  double max_seconds = 0.2;    ///< Past `min_samples`, sampling ends at this time ...
  double precision = 0.005;    ///< ... or once the median is known to within this share.
  double warm_up_seconds = 0;  ///< Load before a headline, to lift a card's idle clocks.
  double energy_seconds = 0;   ///< Load after a key figure's first round, to count its energy.
  /// Shrinks every probe's loops to a few passes, for tools that check each instruction.
  bool minimal_work = false;

  bool controls = false;  ///< For the gate: see suites/harness/control.hpp.
  bool operator==(const Sampling&) const = default;
};

/// A device that a worker can reach.
struct DeviceAddress {
  std::string id;
  int index = 0;  ///< Among the devices of the worker's driver.

  bool operator==(const DeviceAddress&) const = default;
};

/// Answered by a `device` or a `fault` for each device, and then by `facts`.
struct DescribeRequest {
  std::string library;  ///< The driver's, as the dynamic linker is asked for it.
};

/// Answered by `ready`, and then by a `result` for each case, with any `progress` before it.
struct MeasureRequest {
  DeviceAddress device;
  std::vector<DeviceAddress> peers;
  int round = 0;
  Sampling sampling;
  /// Before the first case, it allocates the cases' host memory and says `ready` once more.
  bool stocks_up = false;
  std::vector<Result> cases;
};

/// For an FPGA's emulator. Answered only by a `fault`, if there is one.
struct CompileRequest {
  DeviceAddress device;
  std::string source_file;
  std::string binary_file;
};

/// Answered by `ready`, with the node's rank as its `index`, once MPI has joined all nodes. The
/// first node's worker then reads a line of orders for each step, and answers with `reports`. The
/// others' say `progress` after each step.
struct NetworkRequest {
  Run machine;  ///< With no results.
  std::vector<DeviceAddress> cards;
  double timeout_seconds = 0;  ///< Of one step.
};

using Request = std::variant<DescribeRequest, MeasureRequest, CompileRequest, NetworkRequest>;

enum class RecordKind : std::uint8_t {
  device,    ///< One of the driver's devices.
  fault,     ///< The driver is of no use; `message` says why.
  ready,     ///< The device is open, and the first case starts.
  result,    ///< One round of the next case of the request.
  facts,     ///< Ends a description, whether or not the driver started.
  progress,  ///< The `result` so far of a long case, which goes on.
  reports,   ///< Of the nodes that answered in time.
};
constexpr auto names_of(RecordKind /*tag*/) {
  return std::array{"device", "fault", "ready", "result", "facts", "progress", "reports"};
}

struct Record {
  RecordKind kind = RecordKind::fault;
  int index = 0;
  DeviceInfo device;
  std::string message;
  Result result;
  DriverFacts facts;
  int nodes = 0;
  std::vector<NodeReport> reports;
};

std::string encode(const Request& request);
std::string encode(const Record& record);
Request decode_request(std::string_view text);
Record decode_record(std::string_view line);

std::string encode(const std::vector<NodeOrder>& orders);
std::string encode(const NodeReport& report);
std::vector<NodeOrder> decode_orders(std::string_view line);
NodeReport decode_report(std::string_view line);

}  // namespace gpubench
