#include <fmt/core.h>

#include <algorithm>

#include "core/lists.hpp"
#include "report/render/html/charts.hpp"
#include "report/render/html/matrix.hpp"
#include "report/render/peer_copies.hpp"

namespace gpubench::html {
namespace {

constexpr std::size_t most_peers = 16;
constexpr std::size_t most_peers_with_figures = 8;
constexpr std::size_t most_matrices = 4;

doc::Chart peer_matrix(const ChartSpec& chart, const Run& run, const PeerCopies& copies) {
  std::vector<std::string> ids = copies.ids;
  std::string caption = chart.caption;
  if (ids.size() > most_peers) {
    caption += fmt::format(" These are the first {} of {} devices.", most_peers, ids.size());
    ids.resize(most_peers);
  }
  Matrix matrix{.title = chart.title, .rows = ids};
  for (std::size_t row = 0; row < ids.size(); ++row) {
    matrix.columns.push_back(ids[row].substr(ids[row].rfind(':') + 1));
    for (std::size_t column = 0; column < ids.size(); ++column) {
      const auto found = copies.cases.find({ids[row], ids[column]});
      if (found == copies.cases.end()) continue;
      const Result& result = *found->second;
      matrix.cells.push_back(
          {row, column, peer_rate(result) / copies.highest, is_failure(result.status),
           ids.size() > most_peers_with_figures ? "" : peer_words(result),
           fmt::format("{} to {}: {}", ids[row], ids[column], full_figure(result))});
    }
  }
  const std::string& source = copies.cases.begin()->second->source;
  if (!source.empty()) caption += " From " + source + ".";
  if (std::ranges::any_of(run.devices, &DeviceInfo::emulated)) {
    caption += " Emulated devices take part.";
  }
  return {copies.title(chart.title), caption, matrix.markup()};
}

}  // namespace

Charts peer_matrices(const DeclaredChart& chart, std::span<const LabelledDevice> devices) {
  std::vector<const Run*> runs;
  for (const LabelledDevice& shown : devices) append_unique(runs, shown.run);
  Charts charts;
  for (const Run* run : runs) {
    // Side by side, each machine shows its first setting.
    std::vector<PeerCopies> all = peer_copies_of(*run, chart.benchmark);
    all.resize(std::min(all.size(), runs.size() == 1 ? most_matrices : 1));
    for (const PeerCopies& copies : all) {
      charts.push_back(peer_matrix(chart, *run, copies));
      if (runs.size() > 1) charts.back().title += " (" + run->host.name + ")";
    }
  }
  return charts;
}

}  // namespace gpubench::html
