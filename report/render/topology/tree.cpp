#include "report/render/topology/tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/findings/analysis.hpp"
#include "report/findings/host_path.hpp"
#include "report/findings/limits.hpp"
#include "report/render/columns.hpp"
#include "report/render/html/markup.hpp"
#include "report/render/html/plot.hpp"

namespace gpubench {
namespace {

/// A host bridge, a switch, a card or a NIC, with the link from there towards the host.
struct TreeNode {
  std::string name;
  std::optional<Link> link;
  std::optional<double> measured;
  std::string remark;
  bool is_down = false;

  Limit limit() const { return link ? findings::pcie_limit(*link) : Limit{}; }
  bool is_degraded() const {
    return link && (link->width < link->max_width || link->generation < link->max_generation);
  }
  std::string link_text() const {
    if (!link || !is_degraded()) return limit().basis;
    const Link& it = *link;
    return fmt::format("{}, of {}.0 x{}", limit().basis, std::max(it.generation, it.max_generation),
                       std::max(it.width, it.max_width));
  }
};

/// By the addresses from the top down, so that each node comes after its parent.
using Tree = std::map<std::vector<std::string>, TreeNode>;

void add_branch(Tree& tree, const Endpoint& endpoint, TreeNode leaf) {
  std::vector<std::string> path{endpoint.bridges.empty() ? "" : endpoint.bridges.front()};
  tree[path] = {path.front().empty() ? "host" : "host bridge " + path.front()};
  if (endpoint.numa_node) tree[path].remark = fmt::format("NUMA node {}", *endpoint.numa_node);
  auto downwards = endpoint.path.uplinks;
  std::ranges::reverse(downwards);
  for (const auto& hop : downwards) {
    path.push_back(hop.pci);
    tree[path] = {"switch " + hop.pci, hop.link};
  }
  path.push_back(endpoint.pci + leaf.name);
  tree[path] = std::move(leaf);
}

TreeNode card_node(const Run& run, const CardSlot& card) {
  TreeNode node{.name = std::string{trim(card.name + " " + card.pci)}};
  if (card.link) node.link = findings::when_awake(*card.link);
  if (card.nic_distance) {
    constexpr std::array ways{"by the switch", "by the host bridge", "by the CPU",
                              "across sockets"};
    node.remark = card.nearest_nic + " " + ways.at(static_cast<std::size_t>(*card.nic_distance));
  }
  const auto device = std::ranges::find(run.devices, card.pci, &DeviceInfo::pci);
  if (device == run.devices.end() || card.pci.empty()) return node;

  node.name = device->id + " " + card.pci;
  if (device->conditions.link) node.link = device->conditions.link;
  for (const Result& it : run.results) {
    if (it.device == device->id && it.benchmark == bench::transfer_h2d &&
        findings::is_usable_headline(it) && it.params.includes(setting::pinned_copy())) {
      node.measured = std::max(node.measured, it.value);
    }
  }
  return node;
}

Tree tree_of(const Run& run) {
  Tree tree;
  for (const CardSlot& card : run.topology.cards) add_branch(tree, card, card_node(run, card));
  for (const Nic& nic : run.topology.nics) {
    const std::string state =
        nic.is_active() ? fmt::format("{:g} Gbit/s", nic.gigabits) : nic.state;
    add_branch(tree, nic,
               {.name = nic.label() + " " + nic.pci,
                .link = nic.link,
                .remark = nic.link_layer + " " + state + (nic.is_rail ? "" : ", no rail"),
                .is_down = !nic.is_active()});
  }
  return tree;
}

std::string rate_or_nothing(std::optional<double> rate) {
  return rate > 0.0 ? format_figure(rate.value_or(0), Unit::gigabytes) : "";
}

doc::Code tree_in_text(const Tree& tree) {
  std::vector<Row> rows{{"Device", "Link", "Limit", "To card", "Where"}};
  for (const auto& [path, node] : tree) {
    std::string branch;
    for (std::size_t depth = 1; depth < path.size(); ++depth) {
      branch += depth + 1 < path.size() ? "|  " : "+- ";
    }
    rows.push_back({branch + node.name, node.link_text(), rate_or_nothing(node.limit().value),
                    rate_or_nothing(node.measured), node.remark});
  }
  return {std::string{trim(align_columns(rows, "llrrl"))}};
}

doc::Chart tree_drawn(const Tree& tree) {
  constexpr std::size_t pitch = 24;
  constexpr std::size_t indent = 18;
  double widest = 1;
  for (const auto& [path, node] : tree) {
    widest = std::max({widest, node.limit().value, node.measured.value_or(0)});
  }
  std::string shapes;
  std::vector<std::size_t> parents;  // The height of the last node at each depth.
  std::size_t y = pitch / 2;
  for (const auto& [path, node] : tree) {
    const std::size_t depth = path.size() - 1;
    parents.resize(depth);
    if (depth > 0) {
      shapes += fmt::format(R"(<path class="branch" d="M{} {}V{}h10"/>)", depth * indent - 14,
                            parents.back() + 8, y);
    }
    if (depth == 0 && y > pitch) {
      shapes += fmt::format(R"(<line class="grid" x2="100%" y1="{0}" y2="{0}"/>)", y - pitch / 2);
    }
    parents.push_back(y);
    const std::string measured = node.measured ? rate_or_nothing(node.measured) + " of " : "";
    std::vector<std::string> words{node.link_text(), node.remark};
    if (node.link) words[0] = measured + rate_or_nothing(node.limit().value) + ", " + words[0];
    std::erase(words, "");
    const bool is_odd = node.is_degraded() || node.is_down;
    const auto bar = [&](double rate, const char* opacity) {
      return fmt::format(
          R"(<rect class="p{}" x="30%" y="{}" width="{:.1f}%" height="12" rx="2" fill-opacity="{}"/>)",
          is_odd ? html::alarm_pen : 0, y - 6, 16 * rate / widest, opacity);
    };
    if (node.link) shapes += bar(node.limit().value, ".3");
    if (node.measured) shapes += bar(*node.measured, "1");
    shapes += fmt::format(
        R"(<text class="label" x="{0}" y="{1}">{2}</text><text{4} x="48%" y="{1}">{3}</text>)",
        depth * indent, y + 4, html::escaped(html::shortened(node.name, 30)),
        html::escaped(join(words, "; ")), is_odd ? html::strong_text : "");
    y += pitch;
  }
  const char* title = "The PCIe tree";
  const bool has_copies =
      std::ranges::any_of(tree, [](const auto& it) { return it.second.measured.has_value(); });
  return {title,
          fmt::format("A pale bar is the limit of the link towards the host{}. Orange marks a link "
                      "that trained below what it can do, or a NIC that is down.",
                      has_copies ? ", and a dark one the rate of copies to the card" : ""),
          html::drawing("plot tree", tree.size() * pitch, title, shapes)};
}

}  // namespace

void add_pcie_tree(doc::Document& document, const Run& run, Format format) {
  const Tree tree = tree_of(run);
  if (std::ranges::none_of(tree, [](const auto& it) { return it.second.link.has_value(); })) return;
  if (format == Format::html) {
    document.add(tree_drawn(tree));
  } else {
    document.add(tree_in_text(tree));
  }
}

}  // namespace gpubench
