#include "report/render/fleet/node_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "report/render/fleet/tables.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/plot.hpp"

namespace gpubench::fleet {
namespace {

constexpr std::size_t most_mapped_nodes = 256;
constexpr std::size_t most_mapped_cards = 40;
constexpr std::size_t row_height = 20;
/// Of the map's width, in per cent.
constexpr double name_percent = 10;
constexpr double card_percent = 1.8;

struct MappedNode {
  std::vector<const Card*> cards;
  std::vector<const Problem*> problems;
  std::vector<const Problem*> gaps;
};

const Problem* first_about(const std::vector<const Problem*>& problems, const std::string& card) {
  const auto found = std::ranges::find_if(problems, [&](const Problem* it) {
    return it->devices.empty() || std::ranges::count(it->devices, card) > 0;
  });
  return found == problems.end() ? nullptr : *found;
}

std::string words_at(double x, std::size_t y, const char* anchor, std::string_view words,
                     bool is_strong) {
  return fmt::format(R"(<text{} x="{:.2f}%" y="{}" text-anchor="{}">{}</text>)",
                     is_strong ? html::strong_text : "", x, y + 14, anchor, html::escaped(words));
}

std::string card_square(const std::string& host, const MappedNode& node, const Card& card, double x,
                        std::size_t y) {
  const Problem* problem = first_about(node.problems, card.id);
  const Problem* told = problem != nullptr ? problem : first_about(node.gaps, card.id);
  const bool is_bad = problem != nullptr;
  std::size_t pen = 0;
  if (told != nullptr) pen = is_bad ? html::alarm_pen : html::neutral_pen;
  std::string square = fmt::format(
      R"(<rect class="p{}" x="{:.2f}%" y="{}" width="{}%" height="{}" rx="4" fill-opacity="{}">)"
      "<title>{}</title></rect>",
      pen, x, y, card_percent, row_height, is_bad ? ".75" : ".22",
      html::escaped(host + " " + card.id + (told == nullptr ? "" : ": " + told->seen)));
  if (told == nullptr) return square;
  return square + words_at(x + card_percent / 2, y, "middle", is_bad ? "!" : "?", true);
}

std::string node_row(const std::string& host, const MappedNode& node, double left, std::size_t y) {
  const bool is_bad = !node.problems.empty();
  std::string row = words_at(left - 0.6, y, "end", html::shortened_at_start(host, 12), is_bad);
  if (node.cards.empty()) {
    row += words_at(left + 0.4, y, "start", is_bad ? "! no result" : "no result", is_bad);
  }
  for (std::size_t i = 0; i < std::min(node.cards.size(), most_mapped_cards); ++i) {
    row += card_square(host, node, *node.cards[i], left + card_percent * static_cast<double>(i), y);
  }
  return row;
}

}  // namespace

doc::Chart node_map(const Review& review) {
  std::map<std::string, MappedNode> nodes;
  for (const Problem& it : review.problems) nodes[it.host].problems.push_back(&it);
  for (const Problem& it : review.gaps) nodes[it.host].gaps.push_back(&it);
  std::size_t columns = 5;  // Room for "no result".
  for (const auto& [host, node] : review.census->nodes) {
    for (const Card& card : node->cards) nodes[host].cards.push_back(&card);
    columns = std::clamp(node->cards.size(), columns, most_mapped_cards);
  }
  const std::vector<std::string> hosts =
      hosts_to_show({review.bad, review.unjudged, review.hosts}, most_mapped_nodes);

  const double width = name_percent + card_percent * static_cast<double>(columns);
  const auto panels = static_cast<std::size_t>(100 / width);
  const std::size_t rows = std::max<std::size_t>((hosts.size() + panels - 1) / panels,
                                                 std::min<std::size_t>(hosts.size(), 4));
  std::string shapes;
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    const std::size_t panel = i / rows;
    const double left = name_percent + width * static_cast<double>(panel);
    shapes += node_row(hosts[i], nodes[hosts[i]], left, row_height * (i % rows));
  }
  std::string caption =
      "A square for each card, in the node's order. ! marks a problem, and ? evidence that is "
      "lacking. A problem of the whole node marks all its cards.";
  if (hosts.size() < review.hosts.size()) {
    caption += fmt::format(" It shows {} of {} nodes, the bad ones first.", hosts.size(),
                           review.hosts.size());
  }
  const char* title = "Nodes by cards";
  return {title, caption, html::drawing("plot matrix nodes", rows * row_height, title, shapes)};
}

}  // namespace gpubench::fleet
