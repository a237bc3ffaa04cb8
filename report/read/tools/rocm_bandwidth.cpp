// What rocm-bandwidth-test prints: matrices of all pairs, or a table of sizes for one pair. Its GB
// is 10^9 bytes. It counts a copy within a device twice, and adds up the two ways of a pair.

#include <set>

#include "core/names.hpp"
#include "core/result_file.hpp"
#include "core/text.hpp"
#include "report/read/device_kind.hpp"
#include "report/read/lines.hpp"
#include "report/read/matrix.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

constexpr const char* rocm_tool = "rocm-bandwidth-test";

struct RocmCopy {
  std::int64_t from = 0;
  std::int64_t to = 0;
  bool is_both_ways = false;
  std::string printed;
  std::int64_t bytes = 0;  ///< Only a table of sizes gives it.
};

class RocmBandwidthLog {
 public:
  explicit RocmBandwidthLog(Collector& collector) : collector_{collector} {}

  void read(std::string_view line) {
    const std::vector<std::string_view> words = words_of(line);
    const bool is_title = contains(line, "directional copy") || line == "Data Path Validation";
    if (line.starts_with("RocmBandwidthTest Version")) {
      end_run();
    } else if (line.starts_with("Device:")) {
      read_device(split(line.substr(7), ','));
    } else if (is_title || contains(line, "Benchmark Result")) {
      end_table();
      matrix_.title = line;
    } else if (contains(line, "Device Id:")) {
      // "Src Device Id: 0 Src Device Type: Cpu".
      ends_.push_back(parse_whole(first_word(cut_at(line, "Id:").second)).value_or(0));
      if (contains(line, "Type: Cpu")) cpus_.insert(ends_.back());
    } else if (ends_.size() == 2 && words.size() == 6 && parse_whole(words[0])) {
      // "64 MB", the mean time and rate, and the best time and rate.
      const std::string unit{words[1].substr(0, 1)};
      const std::int64_t bytes =
          parse_bytes(std::string{words[0]} + (unit == "B" ? "" : unit)).value_or(0);
      if (bytes > 0) add_copy({ends_[0], ends_[1], false, std::string{words[5]}, bytes});
    } else if (ends_.empty() && !matrix_.title.empty()) {
      matrix_.read(line);
    }
  }

  void end_run() {
    end_table();
    if (!copies_.empty()) {
      for (const RocmCopy& copy : best_of_each_case()) add_result(copy);
      collector_.start_run();
    }
    copies_.clear();
    devices_.clear();
    cpus_.clear();
  }

 private:
  /// "1, Vega 20 [Radeon VII], GPU-UUID, 29:0.0". Only a GPU has an address, though not in the
  /// oldest versions.
  void read_device(const std::vector<std::string>& fields) {
    const std::optional<std::int64_t> number = parse_whole(fields.front());
    if (!number || *number >= std::int64_t{max_devices} || fields.size() < 2) return;
    DeviceInfo device{.name = fields[1], .pci = pci_address(fields.back())};
    infer_kind(device);
    if (device.pci.empty() && device.kind == DeviceKind::cpu) cpus_.insert(*number);
    devices_[*number] = device;
    if (device.pci.empty()) return;
    for (const auto& [earlier, listed] : devices_) {
      if (listed.pci.empty()) cpus_.insert(earlier);
    }
  }

  void end_table() {
    const bool is_validation = matrix_.title == "Data Path Validation";
    for (const auto& [row, column, text] : matrix_.cells) {
      // It never copies within a CPU, which tells them from GPUs in a bare matrix.
      if (row == column && is_placeholder(text) && matrix_.title.starts_with("Uni")) {
        cpus_.insert(row);
      }
      if (!is_validation || text == "FAIL") add_copy({row, column, false, text});
    }
    matrix_ = {};
    ends_.clear();
  }

  void add_copy(RocmCopy copy) {
    copy.is_both_ways =
        contains(matrix_.title, "Bidirectional") || contains(matrix_.title, "Bdirectional");
    copies_.push_back(copy);
    if (copy.is_both_ways && copy.bytes > 0) {
      std::swap(copy.from, copy.to);
      copies_.push_back(copy);
    }
  }

  /// Of a GPU's copies with several CPUs, the nearest one's is the fastest. Where gpubench does not
  /// sweep the size, the largest stands for all.
  std::vector<RocmCopy> best_of_each_case() {
    const auto end_of = [&](std::int64_t it) { return cpus_.contains(it) ? -1 : it; };
    const auto rank = [](const RocmCopy& it) {
      return std::tuple{it.printed == "FAIL", it.bytes, parse_number(it.printed)};
    };
    std::vector<RocmCopy> best;
    std::map<std::tuple<std::int64_t, std::int64_t, bool, std::int64_t>, std::size_t> indexes;
    std::set<std::tuple<std::int64_t, std::int64_t, bool, std::int64_t>> seen;
    for (const RocmCopy& copy : copies_) {
      // The same copy again belongs to another run, which the collector keeps apart.
      if (!seen.emplace(copy.from, copy.to, copy.is_both_ways, copy.bytes).second) {
        seen = {{copy.from, copy.to, copy.is_both_ways, copy.bytes}};
        indexes.clear();
      }
      const bool is_peer = end_of(copy.from) >= 0 && end_of(copy.to) >= 0 && copy.from != copy.to;
      const std::int64_t size = is_peer || copy.is_both_ways ? 0 : copy.bytes;
      const auto [found, is_new] = indexes.try_emplace(
          {end_of(copy.from), end_of(copy.to), copy.is_both_ways, size}, best.size());
      if (is_new) {
        best.push_back(copy);
        continue;
      }
      if (parse_number(copy.printed)) collector_.count_unmapped();
      if (rank(copy) > rank(best[found->second])) best[found->second] = copy;
    }
    return best;
  }

  std::string card(std::int64_t number) {
    DeviceInfo device =
        devices_.contains(number) ? devices_.at(number) : DeviceInfo{.name = unnamed_device};
    device.backend = "rocm";
    device.kind = DeviceKind::gpu;
    return collector_.device(std::to_string(number), device, number);
  }

  std::optional<Result> case_of(const RocmCopy& copy) {
    const bool from_host = cpus_.contains(copy.from);
    const bool to_host = cpus_.contains(copy.to);
    const bool knows_kinds = !cpus_.empty() || !devices_.empty() || !copy.is_both_ways;
    if ((from_host && to_host) || (copy.from == copy.to && copy.is_both_ways) || !knows_kinds) {
      return std::nullopt;
    }
    if (!from_host && !to_host && copy.from != copy.to) {
      return peer_copy_case(rocm_tool, card(copy.to), "direct", copy.is_both_ways);
    }
    const std::string direction = from_host ? "h2d" : "d2h";
    if (copy.is_both_ways) return duplex_case(rocm_tool, direction);
    Result result = from_tool(
        rocm_tool, copy.from == copy.to ? local_copy_case() : link_case(direction, "pinned"));
    if (copy.bytes > 0) result.params.set(param::bytes, copy.bytes);
    if (cpus_.size() > 1 && copy.from != copy.to) {
      add_caveat(result, "With the CPU that is fastest for this card.");
    }
    return result;
  }

  void add_result(const RocmCopy& copy) {
    std::optional<Result> result = case_of(copy);
    if (!result) {
      if (parse_number(copy.printed)) collector_.count_unmapped();
      return;
    }
    result->device = card(cpus_.contains(copy.from) ? copy.to : copy.from);
    add_caveat(*result, "The best of the repetitions, where gpubench gives a median.");
    if (copy.is_both_ways) {
      add_caveat(*result, "Half of the printed figure, which is the sum of both ways.");
    }
    set_printed_figure(*result, copy.printed, copy.is_both_ways ? 0.5 : 1);
    if (copy.printed == "FAIL") {
      result->reject(Status::wrong, "rocm-bandwidth-test's validation failed");
    }
    if (result->status == Status::skipped && result->benchmark == bench::transfer_peer) {
      result->skip_for_no_peer_access();
    }
    collector_.add(std::move(*result));
  }

  Collector& collector_;
  std::map<std::int64_t, DeviceInfo> devices_;
  std::set<std::int64_t> cpus_;
  Matrix matrix_;
  std::vector<std::int64_t> ends_;  ///< Of the copy that a table of sizes is for.
  std::vector<RocmCopy> copies_;
};

}  // namespace

void read_rocm_bandwidth_log(std::string_view text, Collector& collector) {
  RocmBandwidthLog log{collector};
  Lines lines{without_cut_number(text, 3)};
  while (const auto line = lines.next()) log.read(trim(*line));
  log.end_run();
}

}  // namespace gpubench::imports
