#include "report/render/fleet/network_document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "report/render/fleet/tables.hpp"
#include "report/render/html/matrix.hpp"

namespace gpubench::fleet {
namespace {

constexpr std::size_t most_nodes_in_text = 28;
constexpr std::size_t most_nodes_on_a_page = 64;

/// The nodes to show, and the worst pair for each two of them.
struct NodeMatrix {
  std::vector<std::string> hosts;
  std::map<std::pair<std::size_t, std::size_t>, const NodePair*> cells;
  std::string remark;

  /// Too many nodes are cut down to those of the worst pairs.
  NodeMatrix(const Network& network, std::size_t most) {
    std::vector<Hosts> by_interest{network.blamed};
    for (const NodePair* pair : network.bad_pairs()) by_interest.push_back(pair->hosts);
    by_interest.push_back(network.hosts);
    hosts = hosts_to_show(by_interest, most);
    if (hosts.size() < network.hosts.size()) {
      remark = fmt::format(" It shows {} of {} nodes, the bad ones among them.", hosts.size(),
                           network.hosts.size());
    }
    for (const NodePair& pair : network.pairs) {
      std::vector<std::size_t> places;
      for (std::size_t i = 0; i < hosts.size(); ++i) {
        if (pair.hosts.contains(hosts[i])) places.push_back(i);
      }
      for (const std::size_t row : places) {
        for (const std::size_t column : places) {
          if (row != column) cells.try_emplace({row, column}, &pair);
        }
      }
    }
  }

  /// Columns are in the order of the rows, and have room only for the end of a name.
  std::vector<std::string> column_names() const {
    std::vector<std::string> names;
    for (const std::string& host : hosts) {
      const std::size_t number = host.find_last_not_of("0123456789") + 1;
      const std::size_t end = host.size() - std::min<std::size_t>(host.size(), 2);
      names.push_back(host.substr(number < host.size() ? std::max(number, end) : end));
    }
    return names;
  }
};

void add_text_matrix(doc::Document& document, const Network& network) {
  const NodeMatrix matrix{network, most_nodes_in_text};
  const std::size_t width =
      std::max<std::size_t>(std::ranges::max(matrix.hosts, {}, &std::string::size).size(), 4);
  std::string lines = fmt::format("{:{}}", "node", width);
  for (const std::string& name : matrix.column_names()) {
    lines += fmt::format("{:>3}", printable(name));
  }
  for (std::size_t row = 0; row < matrix.hosts.size(); ++row) {
    lines += fmt::format("\n{:{}}", printable(matrix.hosts[row]), width);
    for (std::size_t column = 0; column < matrix.hosts.size(); ++column) {
      constexpr std::string_view marks = "FS?.~";
      const auto cell = matrix.cells.find({row, column});
      lines += "  ";
      lines +=
          cell == matrix.cells.end() ? ' ' : marks[static_cast<std::size_t>(cell->second->state)];
    }
  }
  document.add(doc::Code{lines});
  document.add(doc::Paragraph{
      "F is failed, S slow, ? incomplete, . normal, ~ not judged, and a blank not tested." +
      matrix.remark});
}

void add_pair_list(doc::Document& document, const std::string& heading,
                   const std::vector<const NodePair*>& pairs, bool brief, std::size_t rows) {
  if (pairs.empty()) return;
  doc::List list;
  for (const NodePair* pair : pairs) {
    list.items.push_back({pair_text(*pair) + ": " + pair->reason,
                          pair->is_bad() ? doc::Tone::bad : doc::Tone::warning});
  }
  document.add(doc::Heading{heading});
  add_items(document, std::move(list), brief, rows);
}

/// Where to start looking. Empty when no node is in two of the pairs.
std::string most_frequent_nodes(const std::vector<const NodePair*>& pairs) {
  std::map<std::string, std::size_t> counts;
  std::size_t most = 0;
  for (const NodePair* pair : pairs) {
    for (const std::string& host : pair->hosts) most = std::max(most, ++counts[host]);
  }
  Hosts hosts;
  for (const auto& [host, count] : counts) {
    if (count == most) hosts.insert(host);
  }
  if (most < 2) return "";
  return fmt::format(" Start with {}, which {} in {} of them.", compress_hostlist(hosts),
                     hosts.size() == 1 ? "is" : "are each", most);
}

std::string advice_on_bad_pairs(const Network& network) {
  if (network.has_rails() && std::ranges::all_of(network.pairs, &NodePair::is_bad)) {
    if (network.pairs.size() == 1) return "Either node may be to blame: add a third to tell which.";
    return "No node can be blamed. If one rail is slow, look at its switch. If all are, the data "
           "may go over TCP, or without GPUDirect: NCCL_DEBUG=INFO tells, and `gpubench report` "
           "reads that.";
  }
  if (std::ranges::all_of(network.pairs, &NodePair::is_bad)) {
    return "No pair works, so no node can be blamed. Check how the test is launched, and NCCL's "
           "network settings.";
  }
  if (network.partitions.empty()) {
    return "Test these pairs again. If one stays bad, look at the NICs, cables and switch ports "
           "between its nodes." +
           most_frequent_nodes(network.bad_pairs());
  }
  const std::vector<std::string> groups = map_to_vector(network.partitions, compress_hostlist);
  return "These groups are healthy within, and no pair between them is: " + join(groups, "; ") +
         ". Look at the switches and uplinks that join them.";
}

std::string usual_rates_text(const Network& network) {
  std::map<std::string, std::string> by_setting;
  for (const NodePair& pair : network.pairs) {
    if (pair.state != PairState::ok || pair.log->rail) continue;
    by_setting.try_emplace(
        pair.log->setting,
        fmt::format("{} in {} at {}",
                    format_figure(pair.usual.value_or(pair.rate.value_or(0)), Unit::gigabytes),
                    pair.log->collective, format_bytes(pair.bytes)));
  }
  const std::vector<std::string> parts = mapped_values(by_setting);
  return parts.empty() ? "" : "The usual bus bandwidth is " + join(parts, ", and ") + ".";
}

doc::Table rail_table(const Network& network) {
  std::map<int, std::vector<double>> rates;
  std::map<int, std::optional<findings::HealthyRange>> ranges;
  for (const PairLog& log : network.logs) {
    if (!log.rail || log.rates.empty()) continue;
    rates[*log.rail].push_back(log.rates.rbegin()->second);
    ranges[*log.rail] = log.range;
  }
  doc::Table table{.alignment = "lrrrl",
                   .head = {{"Measured"}, {"Median"}, {"Slowest"}, {"Healthy from"}, {"By"}}};
  const auto add_row = [&](const std::string& name, const std::vector<double>& figures,
                           const std::optional<findings::HealthyRange>& range) {
    const auto text = [](double rate) { return format_figure(rate, Unit::gigabytes); };
    const double slowest = std::ranges::min(figures);
    table.rows.push_back(
        {{name},
         {text(median(figures))},
         {.text = figures.size() > 1 ? text(slowest) : "",
          .tone = range && slowest < range->low ? doc::Tone::bad : doc::Tone::plain},
         {range ? text(range->low) : ""},
         {range ? range->basis : ""}});
  };
  for (const auto& [rail, figures] : rates) {
    add_row(fmt::format("rail {}", rail), figures, ranges[rail]);
  }
  for (const PairLog& log : network.logs) {
    if (!log.spans_all || log.rates.empty()) continue;
    const auto& [bytes, rate] = *log.rates.rbegin();
    add_row(fmt::format("{} of {}", log.collective, format_bytes(bytes)), {rate}, log.range);
  }
  return table;
}

}  // namespace

std::string pair_text(const NodePair& pair) {
  return pair.hosts.size() == 2 ? *pair.hosts.begin() + " and " + *pair.hosts.rbegin()
                                : compress_hostlist(pair.hosts);
}

doc::Chart network_matrix(const Network& network) {
  const NodeMatrix matrix{network, most_nodes_on_a_page};
  html::Matrix drawn{
      .title = network.has_rails() ? "Bandwidth between nodes" : "Bus bandwidth between nodes",
      .rows = matrix.hosts,
      .columns = matrix.column_names(),
      .marked_rows = network.blamed,
      .is_wide = true};
  for (const auto& [place, pair] : matrix.cells) {
    const std::string rate = format_number(pair->rate.value_or(0));
    const std::string words = pair->state == PairState::failed       ? "fail"
                              : pair->state == PairState::incomplete ? "?"
                                                                     : rate;
    drawn.cells.push_back(
        {.row = place.first,
         .column = place.second,
         .share =
             1 + std::min(pair->change().value_or(pair->state == PairState::ok ? 0 : -0.7), 0.0),
         .is_alarm = pair->is_bad(),
         .words = matrix.hosts.size() <= 24 ? words : "",
         .tip = pair_text(*pair) + ": " +
                (pair->reason.empty() ? rate + " GB/s " + pair->log->where() : pair->reason)});
  }
  return {drawn.title,
          "GB/s in each pair's worst test, at the largest size. Slow and failed "
          "pairs are orange, and a blank was not tested." +
              matrix.remark,
          drawn.markup()};
}

void add_network(doc::Document& document, const Network& network, bool brief, std::size_t rows,
                 Format format) {
  const std::vector<const NodePair*> bad = network.bad_pairs();
  add_pair_list(document, "Bad pairs that no one node explains", bad, brief, rows);
  if (!bad.empty()) document.add(doc::Paragraph{advice_on_bad_pairs(network)});
  add_pair_list(document, "Incomplete pairs", network.incomplete_pairs(), brief, rows);
  if (network.has_rails()) {
    document.add(doc::Heading{"Each rail alone, and the collectives' bus bandwidth"});
    document.add(rail_table(network));
  }
  const bool is_drawn = format == Format::html;
  if (!is_drawn) document.add(doc::Heading{"Node by node"});
  if (const std::string usual = usual_rates_text(network); !usual.empty()) {
    document.add(doc::Paragraph{usual});
  }
  if (!is_drawn) add_text_matrix(document, network);
}

}  // namespace gpubench::fleet
