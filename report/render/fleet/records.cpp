// A review as CSV and as JUnit: something for every node, and for every case of a roll-out.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/render/csv.hpp"
#include "report/render/fleet/network_document.hpp"
#include "report/render/fleet/render.hpp"
#include "report/render/junit.hpp"

namespace gpubench::fleet {
namespace {

struct CsvRow {
  std::string host;
  std::string device;
  std::string verdict;
  std::string benchmark;
  Fields params;
  std::optional<double> value;
  std::optional<double> reference;
  std::string unit;
  std::optional<double> change;
  std::string reason;

  std::string line() const {
    const std::vector<std::string> cells{text_cell(host),
                                         text_cell(device),
                                         verdict,
                                         text_cell(benchmark),
                                         text_cell(to_string(params)),
                                         number_cell(value),
                                         number_cell(reference),
                                         unit,
                                         number_cell(change),
                                         text_cell(reason)};
    return join(cells, ",");
  }
};

void add_outliers(std::vector<CsvRow>& rows, const std::vector<Outlier>& outliers,
                  Category category) {
  for (const Outlier& it : outliers) {
    rows.push_back({it.node->host, it.card->id, name_of(category), it.what->benchmark,
                    it.what->params_with_peer(), it.value, it.reference, name_of(it.what->unit),
                    it.change()});
  }
}

std::string drivers_of(const Shift& shift) {
  return fmt::format("{} to {}", shift.series.old_driver, shift.series.new_driver);
}

junit::Test shift_test(const Shift& shift) {
  using enum junit::State;
  return {.suite = shift.series.group + ", driver " + drivers_of(shift),
          .name = case_text(shift.what(), false),
          .state = shift.trend == Trend::slower         ? failed
                   : shift.trend == Trend::inconclusive ? skipped
                                                        : passed,
          .message = fmt::format("{}: {} on {}", name_of(shift.trend),
                                 format_change(shift.change()), counted(shift.nodes, "node"))};
}

}  // namespace

std::string csv_of(const Review& review) {
  std::vector<CsvRow> rows;
  if (review.rollout) {
    for (const Shift& it : review.rollout->shifts) {
      rows.push_back({"", it.series.group, name_of(it.trend), it.what().benchmark, it.what().params,
                      it.after, it.before, name_of(it.what().unit), it.change(),
                      "driver " + drivers_of(it)});
    }
    add_outliers(rows, review.rollout->slowed, Category::slowed);
  }
  add_outliers(rows, review.outliers, Category::slow);
  for (const Problem& it : review.problems) {
    if (it.id == "slow" || it.id == "slowed" || it.id == whole_fleet) continue;
    rows.push_back({.host = it.host,
                    .device = it.device(),
                    .verdict = name_of(category_of(it)),
                    .reason = it.description()});
  }
  for (const NodePair* it : review.network.unexplained(PairState::failed, PairState::incomplete)) {
    const std::vector<std::string> hosts{it->hosts.begin(), it->hosts.end()};
    rows.push_back({.host = join(hosts, " "),
                    .verdict = name_of(it->state),
                    .benchmark = it->log->rail ? bench::network_bandwidth : it->log->collective,
                    .value = it->rate,
                    .reference = it->usual,
                    .unit = "GB/s",
                    .change = it->change(),
                    .reason = it->reason});
  }
  for (const std::string& host : review.hosts) {
    if (review.bad.contains(host)) continue;
    rows.push_back({.host = host, .verdict = review.unjudged.contains(host) ? "unjudged" : "ok"});
  }

  std::string csv =
      "host,device,verdict,benchmark,params,value,reference,unit,change,reason,outcome\n";
  for (const CsvRow& row : rows) csv += row.line() + "," + name_of(review.outcome()) + "\n";
  return csv;
}

std::string junit_of(const Review& review) {
  using enum junit::State;
  std::vector<junit::Test> tests;
  if (review.rollout) {
    for (const Shift& shift : review.rollout->shifts) tests.push_back(shift_test(shift));
  }
  std::map<std::string, junit::Test> nodes;
  for (const std::string& host : review.hosts) nodes[host] = {"nodes", host};
  for (const Problem& gap : review.gaps) {
    if (!gap.host.empty()) nodes[gap.host] = {"nodes", gap.host, skipped, gap.seen};
  }
  for (const Problem& fault : review.problems) {
    if (fault.id == whole_fleet) continue;
    if (fault.host.empty()) {
      tests.push_back({"files", fault.file, failed, fault.seen});
      continue;
    }
    junit::Test& test = nodes[fault.host];
    test.state = failed;
    test.message += fmt::format("{}{}{}: {}", test.message.empty() ? "" : ". ",
                                fault.device().empty() ? "" : fault.device() + " ",
                                name_of(category_of(fault)), fault.description());
  }
  for (const NodePair* it : review.network.unexplained(PairState::failed, PairState::incomplete)) {
    tests.push_back({"pairs", pair_text(*it), it->is_bad() ? failed : skipped, it->reason});
  }
  for (auto& entry : nodes) tests.push_back(std::move(entry.second));
  return junit::to_xml("gpubench fleet", tests, review);
}

}  // namespace gpubench::fleet
