// What bandwidthTest of the CUDA samples prints, as tables and with --csv.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

/// What the heading of a table says of its rows.
struct CopyTable {
  std::string direction;
  std::string host_memory = "pinned";
  std::int64_t devices = 1;
  std::string unit;
  /// Versions that name the host memory in the title divide by 2^20. Later ones also count 1024 ms
  /// to the second.
  bool is_old = false;
};

std::string direction_in(const std::string& title) {
  if (title.starts_with("host_to_device_bandwidth")) return "h2d";
  if (title.starts_with("device_to_host_bandwidth")) return "d2h";
  return title.starts_with("device_to_device_bandwidth") ? "d2d" : "";
}

Result copy_result(const CopyTable& table, std::int64_t bytes, std::string_view printed) {
  const bool is_local = table.direction == "d2d";
  Result result = from_tool(
      "bandwidthTest", is_local ? local_copy_case() : link_case(table.direction, table.host_memory),
      is_local ? "A copy of this size may be served by the cache." : "");
  result.params.set(param::bytes, bytes);
  double factor = 1;
  if (table.unit == "MB/s") {
    factor = table.is_old ? 0x1p20 / 1e9 : 1'024'000 / 1e9;
    add_caveat(result, table.is_old ? "Converted from bandwidthTest's MB/s, which was 2^20 B/s."
                                    : "Converted from bandwidthTest's MB/s, which is 1,024,000 "
                                      "B/s. Before about 2015 it was 2.4% more.");
  }
  if (table.devices > 1) {
    add_caveat(result,
               fmt::format("The mean of {} devices, of which bandwidthTest prints only the sum.",
                           table.devices));
  }
  if (parse_number(printed) == 0.0) printed = "--";  // A small copy's rate, rounded away.
  set_printed_figure(result, printed, factor / static_cast<double>(table.devices));
  return result;
}

class BandwidthTestLog {
 public:
  explicit BandwidthTestLog(Collector& collector) : collector_{collector} {}

  void read(std::string_view line) {
    const std::string normalized = slug(line);
    // In quotes, it is deviceQuery's.
    if (const auto device = numbered(line, "Device"); device && !device->second.starts_with('"')) {
      if (!is_listing_) start_run();
      is_listing_ = true;
      if (devices_.size() < 64) devices_.emplace_back(device->first, device->second);
      return;
    }
    is_listing_ = is_listing_ && line.empty();
    if (normalized.starts_with("result_")) {
      end_run(normalized == "result_fail");
      is_over_ = true;
    } else if (reports_crash(line)) {
      add_crash(line);
    } else if (line.starts_with("bandwidthTest-")) {
      read_csv_row(line);
    } else if (const std::string direction = direction_in(normalized); !direction.empty()) {
      read_title(direction, line);
    } else if (normalized.ends_with("_memory_transfers") && normalized.starts_with("page")) {
      table_.host_memory = "pageable";
    } else if (normalized.starts_with("transfer_size_bytes")) {
      table_.unit = contains(line, "MB/s") ? "MB/s" : contains(line, "GB/s") ? "GB/s" : "";
    } else if (const auto words = words_of(line); words.size() == 2 && !table_.direction.empty()) {
      add(table_, words[0], words[1]);
    }
  }

  void end_run(bool failed) {
    for (Result& result : std::exchange(results_, {})) {
      if (failed) result.reject(Status::error, "bandwidthTest ended with FAIL");
      collector_.add(std::move(result));
    }
    table_ = {};
  }

 private:
  void start_run() {
    end_run(false);
    collector_.start_run();
    devices_.clear();
    is_over_ = false;
  }

  /// A table is printed after its copies, so the one that failed is the next.
  void add_crash(std::string_view line) {
    const bool has_begun = !devices_.empty() || !table_.direction.empty();
    if (!has_begun || is_over_ || table_.direction == "d2d") return;
    is_over_ = true;
    Result result =
        from_tool("bandwidthTest",
                  table_.direction == "d2h"
                      ? local_copy_case()
                      : link_case(table_.direction.empty() ? "h2d" : "d2h", table_.host_memory));
    reject_as_crashed(result, line);
    result.device = device_id(table_.devices);
    results_.push_back(std::move(result));
  }

  /// "Host to Device Bandwidth, 1 Device(s), Paged memory".
  void read_title(const std::string& direction, std::string_view line) {
    const std::string normalized = slug(line);
    const bool is_old = normalized.ends_with("_memory") || normalized.ends_with("_access") ||
                        (direction == "d2d" && table_.is_old);
    table_ = {.direction = direction,
              .host_memory = contains(normalized, "_page") ? "pageable" : "pinned",
              .devices = parse_whole(first_word(cut_at(line, ",").second)).value_or(1),
              .is_old = is_old};
  }

  /// "bandwidthTest-H2D-Pinned, Bandwidth = 12.4 GB/s, Time = 0.005 s, Size = 64000000 bytes,
  /// NumDevsUsed = 1".
  void read_csv_row(std::string_view line) {
    const auto field = [&](std::string_view name) {
      return cut_at(cut_at(cut_at(line, name).second, "=").second, ",").first;
    };
    const std::vector<std::string> name = split(lower_case(cut_at(line, ",").first), '-');
    const std::vector<std::string_view> rate = words_of(field("Bandwidth "));
    const bool is_known = name[1] == "h2d" || name[1] == "d2h" || name[1] == "d2d";
    if (!is_known || rate.size() != 2 || !field("Size").ends_with("bytes")) return;
    add({.direction = name[1],
         .host_memory = name.back().starts_with("page") ? "pageable" : "pinned",
         .devices = parse_whole(field("NumDevsUsed")).value_or(std::ssize(devices_)),
         .unit = std::string{rate[1]}},
        first_word(field("Size")), rate[0]);
  }

  void add(CopyTable table, std::string_view size, std::string_view printed) {
    const std::int64_t bytes = parse_whole(size).value_or(0);
    if (bytes == 0 || (table.unit != "MB/s" && table.unit != "GB/s")) return;
    table.devices = std::max<std::int64_t>(table.devices, 1);
    // No run has this many, and the collector keeps the limit.
    if (results_.size() == 100'000) end_run(false);
    results_.push_back(copy_result(table, bytes, printed));
    results_.back().device = device_id(table.devices);
  }

  std::string device_id(std::int64_t count) {
    std::vector<std::string> names;
    for (const auto& [number, name] : devices_) append_unique(names, name);
    std::string name = names.empty() ? unnamed_device : join(names, " and ");
    if (count > 1) name += fmt::format(" (mean of {})", count);
    const std::int64_t number = devices_.empty() ? 0 : devices_.front().first;
    return collector_.device(fmt::format("cuda {} {}", number, name), cuda_card(name), number);
  }

  Collector& collector_;
  std::vector<std::pair<std::int64_t, std::string>> devices_;
  bool is_listing_ = false;
  bool is_over_ = false;  ///< A crash after this is another program's.
  CopyTable table_;
  std::vector<Result> results_;  ///< Held back until the run says whether it passed.
};

}  // namespace

void read_bandwidth_test_log(std::string_view text, Collector& collector) {
  BandwidthTestLog log{collector};
  Lines lines{without_cut_number(text, 1)};
  while (const auto line = lines.next()) log.read(trim(*line));
  log.end_run(false);
}

}  // namespace gpubench::imports
