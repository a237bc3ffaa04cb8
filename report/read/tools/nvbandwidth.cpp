// What nvbandwidth's figures are in gpubench's terms.

#include "report/read/tools/nvbandwidth.hpp"

#include <fmt/core.h>

#include <set>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"

namespace gpubench::imports {
namespace {

constexpr const char* nvbandwidth = "nvbandwidth";

/// Of the tests that have a figure for each device.
std::optional<Result> nvbandwidth_case(const std::string& test) {
  const std::string engine = test.ends_with("_sm") ? "kernel" : "copy";
  for (const auto& [start, direction] :
       {std::pair<std::string, std::string>{"host_to_device", "h2d"}, {"device_to_host", "d2h"}}) {
    if (test == start + "_memcpy_ce" || test == start + "_memcpy_sm") {
      return from_tool(nvbandwidth, link_case(direction, "pinned", engine));
    }
    if (test == start + "_bidirectional_memcpy_ce") return duplex_case(nvbandwidth, direction);
  }
  if (test == "host_to_all_memcpy_ce") return concurrent_case(nvbandwidth);
  if (test == "device_local_copy" || test == "device_local_copy_sm") {
    return from_tool(nvbandwidth, local_copy_case(engine));
  }
  if (test == "device_local_read_sm") {
    return from_tool(nvbandwidth, memory_case(bench::memory_read));
  }
  if (test == "device_local_write_sm") {
    return from_tool(nvbandwidth, memory_case(bench::memory_write));
  }
  if (test != "host_device_latency_sm") return std::nullopt;
  return from_tool(
      nvbandwidth,
      time_case(bench::transfer_latency, {{param::direction, "h2d"}, {param::engine, "kernel"}}),
      "A kernel's read of host memory, which is kept apart from gpubench's small copy.");
}

bool is_peer_copy(const std::string& test) {
  return contains(test, "device_to_device") && contains(test, "_memcpy_");
}

DeviceInfo nvbandwidth_device(const std::string& title, const std::string& driver) {
  DeviceInfo device = cuda_card(title);
  device.driver = driver;
  const std::size_t bracket = title.rfind(" (");
  if (bracket == std::string::npos || !title.ends_with(')')) return device;
  device.pci = pci_address(title.substr(bracket + 2, title.size() - bracket - 3));
  if (!device.pci.empty()) device.name.resize(bracket);
  return device;
}

class NvbandwidthResults {
 public:
  NvbandwidthResults(const NvbandwidthRun& run, Collector& collector)
      : run_{run}, collector_{collector} {
    std::set<std::string> hosts;
    for (const auto& [number, card] : run.cards) hosts.insert(card.host);
    for (const NvbandwidthTest& test : run.tests) {
      if (test.status == Status::ok) measured_.insert(test.name);
      spans_hosts_ = spans_hosts_ || (hosts.size() > 1 && test.name.starts_with("multinode"));
    }
    for (const auto& [number, card] : run.cards) select_card(number);
  }

  void add(const NvbandwidthTest& test) {
    for (const Matrix::Cell& cell : test.matrix.cells) add_cell(test.name, cell);
    if (test.status == Status::ok) return;
    std::optional<Result> result = nvbandwidth_case(test.name);
    // Copies by kernel have no counterpart, but a failure of one shows a broken path all the same.
    if (is_peer_copy(test.name) && (test.name.ends_with("_ce") || is_failure(test.status))) {
      result = peer_copy_case(nvbandwidth, "", "direct", contains(test.name, "bidirectional"));
    }
    if (!result) {
      if (is_failure(test.status)) collector_.warn(test.reason);
      return;
    }
    // It does not say on which card it failed.
    result->reject(test.status, test.reason);
    const auto numbers = map_to_vector(run_.cards, [](const auto& it) { return it.first; });
    for (const std::int64_t number : numbers.empty() ? std::vector<std::int64_t>{0} : numbers) {
      result->device = select_card(number).value_or("");
      collector_.add(*result);
    }
  }

 private:
  /// Turns the collector to the card's machine, and gives the card's id there. Nothing for a card
  /// that the run does not list.
  std::optional<std::string> select_card(std::int64_t number) {
    const auto found = run_.cards.find(number);
    if (found == run_.cards.end() && !run_.cards.empty()) return std::nullopt;
    const NvbandwidthCard card =
        found == run_.cards.end() ? NvbandwidthCard{"", number, unnamed_device} : found->second;
    DeviceInfo device = nvbandwidth_device(card.title, run_.driver);
    if (spans_hosts_) {
      device.id = fmt::format("{}/cuda:{}", card.host, card.number);
      device.pci.clear();  // Cards of different hosts share their addresses.
    } else if (!card.host.empty()) {
      collector_.machine(card.host);
    }
    return collector_.device(std::to_string(number), device, card.number);
  }

  std::optional<Result> device_case(const std::string& test, const Matrix::Cell& cell) {
    std::optional<Result> result = nvbandwidth_case(test);
    const bool on_diagonal = cell.row == cell.column && test.starts_with("device_local");
    if (!result || (cell.row != 0 && !on_diagonal)) return std::nullopt;
    const std::optional<std::string> id = select_card(cell.column);
    if (!id) return std::nullopt;
    result->device = *id;
    return result;
  }

  std::optional<Result> peer_case(const std::string& test, const Matrix::Cell& cell) {
    const bool is_read = test.ends_with("_memcpy_read_ce");
    if (!is_read && !test.ends_with("_memcpy_write_ce")) return std::nullopt;
    // The row's device drives the copy, whatever the arrow in the title: a read moves data to it.
    const std::optional<std::string> peer = select_card(is_read ? cell.row : cell.column);
    const std::string peer_host = collector_.current_host();
    const std::optional<std::string> source = select_card(is_read ? cell.column : cell.row);
    if (!peer || !source || peer_host != collector_.current_host()) return std::nullopt;
    Result result = peer_copy_case(nvbandwidth, *peer, "direct", contains(test, "bidirectional"));
    result.device = *source;
    if (!is_read) return result;
    // Ours are writes. A read stands in for one only where the run has none.
    if (measured_.contains(replace_all(test, "_read_", "_write_"))) mark_as_pulled(result);
    add_caveat(result,
               "In its read tests the destination pulls the data, where in gpubench the source "
               "pushes it.");
    return result;
  }

  void add_cell(const std::string& test, const Matrix::Cell& cell) {
    const bool is_peer = contains(test, "device_to_device");
    if (is_peer ? cell.row == cell.column : is_placeholder(cell.text)) return;
    std::optional<Result> result = is_peer ? peer_case(test, cell) : device_case(test, cell);
    if (!result) {
      if (parse_number(cell.text)) collector_.count_unmapped();
      return;
    }
    const std::string version = slug(run_.version) + "_";
    const bool counts_once = version.starts_with("v0_7_") || version.starts_with("v0_8_") ||
                             version.starts_with("v0_9_");
    const bool is_local = result->benchmark == bench::transfer_d2d;
    if (is_local) {
      add_caveat(
          *result,
          counts_once
              ? "Doubled, since this nvbandwidth counts each byte once, and gpubench as read "
                "and as written."
              : "As printed: this nvbandwidth may already count each byte twice, as gpubench "
                "does. If it counts once, as v0.7 to v0.9 do, double the figure.");
    }
    set_printed_figure(*result, cell.text, is_local && counts_once ? 2 : 1);
    // Early versions print zero for a pair that they could not test.
    if (is_peer && parse_number(cell.text) == 0.0) result->skip_for_no_peer_access();
    collector_.add(std::move(*result));
  }

  const NvbandwidthRun& run_;
  Collector& collector_;
  std::set<std::string> measured_;
  bool spans_hosts_ = false;
};

}  // namespace

void collect_nvbandwidth(const NvbandwidthRun& run, Collector& collector) {
  if (run.tests.empty()) return;
  collector.start_run();
  NvbandwidthResults results{run, collector};
  for (const NvbandwidthTest& test : run.tests) results.add(test);
}

}  // namespace gpubench::imports
