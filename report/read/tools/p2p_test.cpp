// What p2pBandwidthLatencyTest of the CUDA samples prints. Often only one matrix of it is pasted.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/matrix.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

constexpr const char* p2p_tool = "p2pBandwidthLatencyTest";

constexpr const char* first_title = "Unidirectional P2P=Disabled";

struct Diagonal {
  std::string text;
  bool is_first_cell = false;  ///< Of all that the tool measures.
};

class P2pLog {
 public:
  explicit P2pLog(Collector& collector) : collector_{collector} {}

  void read(std::string_view line) {
    const bool is_title = contains(line, "Matrix") && contains(line, "P2P");
    const bool comes_again = is_title && has_matrix(line);
    if (line.starts_with("[P2P") || comes_again) end_run(comes_again);
    if (is_title) {
      matrices_.push_back({.title = std::string{line}});
    } else if (first_word(line) == "CPU") {
      matrices_.push_back({.title = "CPU"});  // The time to enqueue, below the GPU's latencies.
      matrices_.back().read(line);
    } else if (reports_crash(line) && !matrices_.empty()) {
      add_crash(line);
    } else if (line.starts_with("Device:")) {
      read_device(split(line.substr(7), ','));
    } else if (const auto [from, to] = cut_at(line, "CANNOT Access Peer Device="); !to.empty()) {
      no_access_.emplace(parse_whole(cut_at(from, "=").second).value_or(-1),
                         parse_whole(to).value_or(-1));
    } else if (!matrices_.empty()) {
      matrices_.back().read(line);
    }
    if (matrices_.size() > 100) end_run(true);
  }

  void end_run(bool keep_devices) {
    for (const Matrix& matrix : matrices_) {
      if (contains(matrix.title, "Connectivity")) {
        for (const auto& [row, column, text] : matrix.cells) {
          if (text == "0") no_access_.emplace(row, column);
        }
      } else if (matrix.title == "CPU") {
        collector_.count_unmapped(matrix.figures());
      } else {
        for (const Matrix::Cell& cell : matrix.cells) add_cell(matrix.title, cell);
      }
    }
    add_local_copies();
    if (!matrices_.empty()) collector_.start_run();
    matrices_.clear();
    diagonals_.clear();
    is_over_ = false;
    if (keep_devices) return;
    devices_.clear();
    no_access_.clear();
  }

 private:
  bool has_matrix(std::string_view title) const {
    return std::ranges::any_of(matrices_, [&](const Matrix& it) { return it.title == title; });
  }

  /// "0, Tesla T4, pciBusID: b4, pciDeviceID: 0, pciDomainID:0".
  void read_device(const std::vector<std::string>& fields) {
    const std::optional<std::int64_t> number = parse_whole(fields.front());
    if (!number || fields.size() < 2) return;
    DeviceInfo& device = devices_[*number] = cuda_card(fields[1]);
    if (fields.size() < 5) return;
    const auto field = [&](std::size_t at) { return cut_at(fields[at], ":").second; };
    device.pci = pci_address(fmt::format("{}:{}:{}", field(4), field(2), field(3)));
  }

  std::string card(std::int64_t number) {
    const auto listed = devices_.find(number);
    return collector_.device(std::to_string(number),
                             listed == devices_.end() ? cuda_card(unnamed_device) : listed->second,
                             number);
  }

  /// It does not say between which cards it failed.
  void add_crash(std::string_view line) {
    const std::string& title = matrices_.back().title;
    if (is_over_ || title == "CPU") return;
    is_over_ = true;
    Result result = peer_copy_case(p2p_tool, "", contains(title, "Enabled") ? "direct" : "staged",
                                   title.starts_with("Bi"));
    reject_as_crashed(result, line);
    result.device = card(0);
    collector_.add(std::move(result));
  }

  void add_cell(const std::string& title, const Matrix::Cell& cell) {
    const bool is_latency = contains(title, "Latency");
    if (cell.row != cell.column) {
      add_peer_cell(title, cell);
    } else if (!is_latency && parse_number(cell.text)) {
      card(cell.row);  // Keeps the cards in the order of the rows.
      diagonals_[cell.row].push_back({cell.text, cell.row == 0 && title.starts_with(first_title)});
    } else {
      collector_.count_unmapped();
    }
  }

  /// Every matrix times the same copy within each card. The best counts, since the tool has no
  /// warm-up: its very first cell may be of a card at its idle clocks.
  void add_local_copies() {
    const auto rate_of = [](const Diagonal& it) { return parse_number(it.text).value_or(0); };
    double fastest = 0;
    for (const auto& [row, cells] : diagonals_) {
      fastest = std::max(fastest, rate_of(std::ranges::max(cells, {}, rate_of)));
    }
    for (const auto& [row, cells] : diagonals_) {
      const Diagonal best = std::ranges::max(cells, {}, rate_of);
      collector_.count_unmapped(static_cast<int>(cells.size()) - 1);
      Result result = from_tool(
          p2p_tool, local_copy_case(),
          "The best of the matrices' diagonals, which count bytes as read and as written.");
      result.device = card(row);
      set_printed_figure(result, best.text, 1);
      if (cells.size() == 1 && best.is_first_cell && rate_of(best) < 0.8 * fastest) {
        result.reject(Status::skipped, "the log has only the tool's first cell, which is cold");
      }
      collector_.add(std::move(result));
    }
  }

  void add_peer_cell(const std::string& title, const Matrix::Cell& cell) {
    const bool is_read = contains(title, "Reads");
    const bool is_both = title.starts_with("Bi");
    const bool is_enabled = contains(title, "Enabled");
    const std::string source = card(is_read ? cell.column : cell.row);
    const std::string peer = card(is_read ? cell.row : cell.column);
    const auto result_for = [&](const std::string& access) {
      Result result = contains(title, "Latency")
                          ? from_tool(p2p_tool,
                                      time_case(bench::transfer_latency,
                                                {{param::peer, peer}, {param::access, access}}),
                                      "A small copy to another card, which is kept apart from "
                                      "gpubench's to the host.")
                          : peer_copy_case(p2p_tool, peer, access, is_both);
      if (is_read && has_matrix(replace_all(title, "Reads", "Writes"))) mark_as_pulled(result);
      if (is_both) add_caveat(result, "Half of the printed figure, which is the sum of both ways.");
      result.device = source;
      return result;
    };

    // With no access, "Enabled" copies go through the host as well.
    const bool fell_back = is_enabled && no_access_.contains({cell.row, cell.column});
    if (fell_back) {
      Result direct = result_for("direct");
      direct.skip_for_no_peer_access();
      collector_.add(std::move(direct));
      const std::string disabled =
          replace_all(replace_all(title, "Enabled", "Disabled"), " (P2P Writes)", "");
      if (is_read || has_matrix(disabled)) {
        collector_.count_unmapped();
        return;
      }
    }
    Result result = result_for(is_enabled && !fell_back ? "direct" : "staged");
    set_printed_figure(result, cell.text,
                       result.unit == Unit::nanoseconds ? 1e3
                       : is_both                        ? 0.5
                                                        : 1);
    collector_.add(std::move(result));
  }

  Collector& collector_;
  std::map<std::int64_t, DeviceInfo> devices_;
  std::set<std::pair<std::int64_t, std::int64_t>> no_access_;
  std::map<std::int64_t, std::vector<Diagonal>> diagonals_;  ///< By row.
  std::vector<Matrix> matrices_;
  bool is_over_ = false;  ///< The run has crashed, and further messages say so again.
};

}  // namespace

void read_p2p_test_log(std::string_view text, Collector& collector) {
  P2pLog log{collector};
  Lines lines{without_cut_number(text, 2)};
  while (const auto line = lines.next()) log.read(trim(*line));
  log.end_run(false);
}

}  // namespace gpubench::imports
