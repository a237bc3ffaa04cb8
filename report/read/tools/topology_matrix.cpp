// The matrix of `nvidia-smi topo -m`: a row and a column for each card and NIC.

#include <algorithm>

#include "core/result_file.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

using MatrixRow = std::vector<std::string_view>;

std::optional<Distance> distance_in(std::string_view cell) {
  if (cell == "PIX" || cell == "PXB") return Distance::pcie_switch;
  if (cell == "PHB") return Distance::host_bridge;
  if (cell == "NODE") return Distance::numa_node;
  if (cell == "SYS" || cell == "SOC") return Distance::system;
  return std::nullopt;
}

/// "NV18" is a bond of 18 NVLinks.
int nvlinks_in(std::string_view cell) {
  if (!cell.starts_with("NV")) return 0;
  return static_cast<int>(std::min<std::int64_t>(parse_whole(cell.substr(2)).value_or(0), 1000));
}

bool is_matrix_cell(std::string_view cell) {
  return cell == "X" || distance_in(cell) || nvlinks_in(cell) > 0;
}

/// Behind a switch each pair has all of a card's links, and without one they are shared out. Only
/// the first tells how many are up: a pair there has twelve or more, or an A800's or H800's eight.
std::optional<int> links_of_switch_board(const MatrixRow& cells, std::size_t cards) {
  int most = 0;
  for (std::size_t i = 0; i < std::min(cards, cells.size()); ++i) {
    most = std::max(most, nvlinks_in(cells[i]));
  }
  return cards >= 8 && (most == 0 || most > 4) ? std::optional{most} : std::nullopt;
}

/// The columns of a card's row are the cards, and then the NICs.
struct TopologyMatrix {
  std::vector<MatrixRow> cards;
  std::vector<std::string> nics;
};

TopologyMatrix matrix_in(std::string_view text) {
  TopologyMatrix matrix;
  auto& [cards, nics] = matrix;
  for (Lines lines{text}; const auto line = lines.next();) {
    const MatrixRow words = words_of(*line);
    if (words.size() < 2 || cards.size() + nics.size() >= max_devices / 2) continue;
    const MatrixRow cells{words.begin() + 1,
                          std::find_if_not(words.begin() + 1, words.end(), is_matrix_cell)};
    // A row has its X in its own column, so a second matrix adds nothing.
    const std::size_t place = cards.size() + nics.size();
    if (cells.size() > place && cells[place] == "X") {
      if (words[0].starts_with("GPU")) {
        cards.push_back(cells);
      } else {
        nics.push_back(printable(words[0]));
      }
    } else if (words[0].ends_with(':')) {  // The legend's "NIC0: mlx5_0".
      std::ranges::replace(nics, std::string{cut_at(words[0], ":").first}, printable(words[1]));
    }
  }
  return matrix;
}

void take_nearest_nic(const TopologyMatrix& matrix, const MatrixRow& row, CardSlot& slot) {
  for (std::size_t column = matrix.cards.size(); column < row.size(); ++column) {
    const std::optional<Distance> distance = distance_in(row[column]);
    if (!distance || (slot.nic_distance && slot.nic_distance <= distance)) continue;
    const std::size_t nic = column - matrix.cards.size();
    slot.nic_distance = distance;
    slot.nearest_nic = nic < matrix.nics.size() ? matrix.nics[nic] : "NIC" + std::to_string(nic);
  }
}

}  // namespace

void read_topology_matrix(std::string_view text, Run& run) {
  if (!contains(text, "GPU0")) return;
  const TopologyMatrix matrix = matrix_in(text);
  const std::vector<MatrixRow>& cards = matrix.cards;

  // Both tools list cards in the order of their addresses.
  std::vector<CardSlot>& slots = run.topology.cards;
  if (!slots.empty() && slots.size() != cards.size()) return;
  slots.resize(cards.size());
  for (std::size_t i = 0; i < cards.size(); ++i) {
    CardSlot& slot = slots[i];
    if (slot.name.empty()) slot.name = "GPU" + std::to_string(i);
    take_nearest_nic(matrix, cards[i], slot);
    if (run.devices.size() != cards.size()) continue;
    if (const std::optional<int> links = links_of_switch_board(cards[i], cards.size())) {
      run.devices[i].conditions.nvlinks_up = links;
    }
  }
}

}  // namespace gpubench::imports
