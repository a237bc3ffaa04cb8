#include "report/verdict/fleet/review.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <map>
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/verdict/fleet/evidence.hpp"

namespace gpubench::fleet {
namespace {

template <typename Item>
void append_to(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// A card is called slow once, by the comparison that says the most.
void add_slow_cards(Review& review, const std::vector<Outlier>& outliers, Category category) {
  const std::vector<Problem> faults = faults_of(outliers, category);
  std::set<std::pair<std::string, std::string>> cards;
  for (const Problem& fault : faults) cards.emplace(fault.host, fault.device());
  std::erase_if(review.problems, [&](const Problem& it) {
    return category_of(it) == Category::slow && cards.contains({it.host, it.device()});
  });
  append_to(review.problems, faults);
}

/// ", all on rail 3", where the other rails are sound.
std::string common_rail_text(const Network& network) {
  const std::vector<const NodePair*> bad = network.bad_pairs();
  const std::optional<int> rail = bad.front()->log->rail;
  const auto is_on_other_rail = [&](const PairLog& it) { return it.rail && it.rail != rail; };
  const bool has_other_rails = std::ranges::any_of(network.logs, is_on_other_rail);
  if (!rail || !has_other_rails ||
      std::ranges::any_of(bad, [&](const NodePair* it) { return is_on_other_rail(*it->log); })) {
    return "";
  }
  return fmt::format(", at worst on rail {}", *rail);
}

/// A setting is a note, until the network is slow on its node.
void put_down_to_settings(Review& review) {
  std::map<std::string, const Problem*> settings;
  for (const Problem& note : review.notes) {
    if (!kind_of(note.id).is_setting || note.next_step.empty()) continue;
    settings.try_emplace(note.host, &note);
  }
  const std::size_t nodes = review.network.hosts.size();
  for (Problem& problem : review.problems) {
    // One that the healthy nodes share explains nothing, and one that few have not a slow whole.
    const bool is_common = 2 * settings.size() > nodes;
    const auto setting = problem.id == whole_fleet ? settings.begin() : settings.find(problem.host);
    if (setting == settings.end() || problem.id != (is_common ? whole_fleet : "network")) continue;
    if (!is_common) problem.seen += ".";
    problem.cause = setting->second->seen;
    problem.next_step = setting->second->next_step;
  }
}

void review_network(Review& review, const ReviewOptions& asked) {
  review.network = judge_network(review.census->pair_logs, asked.pair_tolerance);
  const Network& network = review.network;
  append_to(review.problems, review.census->beside_pair_logs.problems);
  append_to(review.notes, review.census->beside_pair_logs.notes);
  append_to(review.problems, network.faults);
  const std::size_t pairs = network.bad_pairs().size();
  if (pairs > 0) {
    review.problems.push_back(
        {whole_fleet,
         fmt::format("{} of {} {} slow or failed{}, and no one node explains {}", pairs,
                     counted(network.pairs.size(), "pair"), pairs == 1 ? "is" : "are",
                     common_rail_text(network), pairs == 1 ? "it" : "them")});
  }
  // A bad node or pair slows every collective, and is the thing to mend.
  if (pairs == 0 && network.faults.empty() && !network.collectives.empty() &&
      network.collectives.front().is_bad()) {
    const NodePair& worst = network.collectives.front();
    review.problems.push_back(
        {whole_fleet, fmt::format("{} over all nodes is {}: {}", worst.log->collective,
                                  name_of(worst.state), worst.reason)});
  }
  put_down_to_settings(review);

  // Collectives reach from two thirds of a network's rate.
  const std::optional<double> best = network.best_rate();
  const bool rails_were_judged = network.has_rails() && pairs > 0;
  if (best && asked.network_rate && !rails_were_judged && *best < 0.5 * *asked.network_rate) {
    review.problems.push_back(
        {whole_fleet, fmt::format("no pair exceeds {}, on a network of {}",
                                  format_figure(*best, Unit::gigabytes),
                                  format_figure(*asked.network_rate, Unit::gigabytes))});
  }
}

void review_rollout(Review& review, const Census& before, double tolerance) {
  if (review.census->nodes.empty()) {
    throw UsageError{
        "--against compares each node's own results, and these are logs of pairs of nodes. Leave "
        "it out, and the pairs are judged against each other."};
  }
  Changes changes = find_changes(before, *review.census, review.groups);
  if (changes.cards == 0 && changes.losses.empty()) {
    throw UsageError{
        "no node is in both the new and the old results. Nodes are paired by their names, which "
        "'gpubench run --host NAME' sets."};
  }
  if (changes.series.empty() && changes.incomparable > 0) {
    throw UsageError{
        "the new and the old results share no figure: their profiles, sizes or methods differ. "
        "Measure both with the same gpubench and the same options."};
  }
  append_to(review.problems, changes.losses);
  const Rollout& rollout = review.rollout.emplace(judge_rollout(std::move(changes), tolerance));
  add_slow_cards(review, rollout.slowed, Category::slowed);

  const Shift* worst = rollout.worst_loss();
  if (worst == nullptr || worst->trend != Trend::slower) return;
  review.problems.push_back(
      {whole_fleet,
       fmt::format("the fleet is slower in {} of {}, at worst {}", rollout.count(Trend::slower),
                   counted(rollout.shifts.size(), "case"), worst->text())});
}

/// A node whose result names no driver, as some logs do not, cannot be held to it.
void require_driver(Review& review, const std::vector<std::string>& drivers) {
  for (const auto& [host, node] : review.census->nodes) {
    std::set<std::string> found;
    for (const Card& card : node->cards) {
      if (card.driver != "unknown") found.insert(card.driver);
    }
    const auto is_loaded = [&](const std::string& expected) {
      return std::ranges::any_of(found,
                                 [&](const auto& it) { return is_version_of(expected, it); });
    };
    if (std::ranges::any_of(drivers, is_loaded)) continue;
    if (found.empty()) {
      review.gaps.push_back(
          node_problem("expectation_unchecked", host, "its result names no driver", node->file));
    } else {
      review.problems.push_back(
          node_problem("other_driver", host,
                       fmt::format("it has driver {}, where {} was expected",
                                   fmt::join(found, " and "), join(drivers, " or ")),
                       node->file));
    }
  }
}

void sort_hosts(Review& review, const Hosts& expected) {
  for (const Problem& fault : review.problems) {
    if (!fault.host.empty()) review.bad.insert(fault.host);
  }
  review.hosts = review.bad;
  for (const auto& [host, node] : review.census->nodes) {
    review.hosts.insert(host);
    if (!expected.empty() && !expected.contains(host)) review.unexpected.insert(host);
  }
  for (const Problem& gap : review.census->beside_pair_logs.gaps) {
    if (!gap.host.empty()) review.hosts.insert(gap.host);
  }
  for (const std::string& host : review.network.hosts) {
    review.hosts.insert(host);
    if (!expected.empty() && !expected.contains(host)) review.unexpected.insert(host);
  }
}

}  // namespace

Review review_fleet(const Census& census, const ReviewOptions& asked) {
  Review review;
  review.census = &census;
  review.before = asked.before;
  review.groups = group_cards(census);
  for (Group& group : review.groups) {
    append_to(review.outliers, judge_group(group));
    review.differences.push_back(find_differences(group));
  }
  std::ranges::stable_sort(review.outliers, {}, &Outlier::gain);

  // Unless the caller says which nodes matter, all that reported before must do so again.
  Hosts expected = asked.expected;
  if (asked.before != nullptr && expected.empty()) {
    for (const auto& [host, node] : asked.before->nodes) expected.insert(host);
  }
  review.problems = find_faults(census, review.groups, expected);
  add_slow_cards(review, review.outliers, Category::slow);
  review_network(review, asked);
  if (!asked.drivers.empty()) require_driver(review, asked.drivers);
  if (asked.before != nullptr) review_rollout(review, *asked.before, asked.tolerance);
  std::ranges::stable_sort(review.problems, {}, [](const Problem& it) {
    return std::tuple{category_of(it), it.host, it.device()};
  });

  sort_hosts(review, expected);
  account_for_evidence(review, asked);
  return review;
}

}  // namespace gpubench::fleet
