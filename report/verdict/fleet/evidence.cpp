#include "report/verdict/fleet/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <iterator>
#include "core/text.hpp"
#include "report/verdict/fleet/robust.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench::fleet {
namespace {

/// Whether only its peers can say if its speed is right: a CPU, or a card that the table lacks.
bool needs_peers(const Member& member) {
  const Node& node = *member.node;
  if (std::ranges::none_of(node.cards, &Card::is_real_accelerator)) return true;
  return std::ranges::any_of(node.verdict.gaps, [&](const Problem& gap) {
    return gap.id == health::card_not_judged &&
           std::ranges::count(gap.devices, member.card->id) > 0;
  });
}

void add_gaps_of_nodes(Review& review, bool strict) {
  Instant newest;
  for (const auto& [host, node] : review.census->nodes) {
    if (node->dated_by != DatedBy::modification) newest = std::max(newest, node->instant);
  }
  for (const auto& [host, node] : review.census->nodes) {
    for (const Problem& gap : node->verdict.gaps) {
      if (gap.id == health::card_not_judged) continue;
      review.gaps.push_back(node_problem(gap.id, host, gap.seen, node->file, gap.device()));
    }
    if (node->dated_by != DatedBy::modification && newest - node->instant > std::chrono::weeks{1}) {
      review.gaps.push_back(node_problem(
          "stale", host, "the result is over a week older than the newest", node->file));
    }
    if (strict && node->skips_key_case) {
      review.gaps.push_back(node_problem("strict", host, "a case was skipped", node->file));
    }
    review.could_see(node->verdict.smallest_loss);
  }

  std::set<const Node*> unjudged;
  for (const Group& group : review.groups) {
    review.could_see(group.smallest_loss);
    for (const Member& member : group.members) {
      if (member.judged || !(strict || needs_peers(member)) ||
          !unjudged.insert(member.node).second) {
        continue;
      }
      review.gaps.push_back(
          node_problem(health::card_not_judged, member.node->host,
                       fmt::format("judging speed needs {} identical cards", least_to_judge),
                       member.node->file));
    }
  }
}

void add_gaps_of_network(Review& review, const ReviewOptions& asked) {
  const Network& network = review.network;
  std::ranges::copy(review.census->beside_pair_logs.gaps, std::back_inserter(review.gaps));
  if (const std::size_t count = network.incomplete_pairs().size(); count > 0) {
    review.gaps.push_back(
        {"incomplete", fmt::format("the logs of {} stop early", counted(count, "pair"))});
  }

  Hosts unjudged = network.hosts;
  for (const NodePair& pair : network.pairs) {
    if (pair.state == PairState::unjudged) continue;
    for (const std::string& host : pair.hosts) unjudged.erase(host);
  }
  for (const std::string& host : unjudged) {
    review.gaps.push_back(node_problem(
        "pairs_not_judged", host,
        network.has_rails()
            ? "no NIC states a rate: give one with --expect network=RATE, or add a node"
            : fmt::format("judging speed needs {} pairs with the same test",
                          least_pairs_to_judge)));
  }

  for (const NodePair& pair : network.pairs) {
    if (pair.state != PairState::ok) continue;
    if (const auto& range = pair.log->range; range && pair.rate > 0.0) {
      review.could_see(1 - range->low / pair.rate.value_or(1));
    }
  }
  if (asked.strict &&
      std::ranges::count(network.collectives, PairState::unjudged, &NodePair::state) > 0) {
    review.gaps.push_back({"strict", "not every collective could be judged"});
  }

  // That is what NCCL reaches when it falls back from InfiniBand to sockets.
  constexpr double least_plausible_rate = 3;
  const std::optional<double> best = network.best_rate();
  if (!best && asked.network_rate) {
    review.gaps.push_back(
        {"expectation_unchecked", "no log of a pair of nodes shows the network's rate"});
  }
  const bool has_norm =
      std::ranges::any_of(network.logs, [](const PairLog& it) { return it.range.has_value(); });
  if (best && *best < least_plausible_rate && !asked.network_rate && !has_norm) {
    review.gaps.push_back(
        {.id = "slow_network",
         .seen = "no pair exceeds " + format_figure(*best, Unit::gigabytes) +
                 (network.has_rails() ? ", as over TCP" : ", as when NCCL falls back to sockets"),
         .next_step = "If the network is no faster, say so with --expect network=25Gbit/s."});
  }
}

void add_gaps_of_rollout(Review& review, const Rollout& rollout, bool strict) {
  const std::size_t open = rollout.count(Trend::inconclusive);
  const auto is_large_and_open = [](const Shift& it) {
    return it.trend == Trend::inconclusive && loss_of(it.gain, it.what().better) >= 0.25;
  };
  const auto large = std::ranges::find_if(rollout.shifts, is_large_and_open);
  const Shift* worst = large == rollout.shifts.end() ? rollout.worst_loss() : &*large;

  if (worst != nullptr && worst->trend != Trend::slower) {
    review.gaps.push_back(
        {"undecided_loss", fmt::format("the fleet looks slower, with {}, but {} cannot prove it",
                                       worst->text(), counted(worst->nodes, "node"))});
  } else if (open == rollout.shifts.size() || rollout.nodes < least_to_judge) {
    review.gaps.push_back(
        {.id = "too_few_nodes",
         .seen = fmt::format("too few nodes, or too much noise, to rule out a loss of {:g}%",
                             100 * rollout.tolerance),
         .next_step = "'gpubench check' and 'gpubench ab' judge a single node."});
  } else if (strict && open + rollout.incomparable > 0) {
    review.gaps.push_back({"strict", "not every case could be decided"});
  }
}

}  // namespace

void account_for_evidence(Review& review, const ReviewOptions& asked) {
  if (review.rollout) add_gaps_of_rollout(review, *review.rollout, asked.strict);
  add_gaps_of_network(review, asked);
  add_gaps_of_nodes(review, asked.strict);

  std::erase_if(review.gaps, [&](const Problem& it) { return review.bad.contains(it.host); });
  for (const Problem& gap : review.gaps) {
    if (!gap.host.empty()) review.unjudged.insert(gap.host);
  }
}

}  // namespace gpubench::fleet
