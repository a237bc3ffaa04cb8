#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "report/render/fleet/render.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::fleet {
namespace {

/// "3 of 64 nodes are bad (1 failed, 2 slow)", where each node counts for its gravest fault.
std::vector<std::string> fault_clauses(const Review& review) {
  constexpr std::array words{"failed",
                             "with hardware faults",
                             "with bad network links",
                             "lost a card or a case",
                             "with cards missing",
                             "slow",
                             "slower than before",
                             "incomplete",
                             "unreadable",
                             "missing"};
  std::vector<std::string> clauses;
  Hosts seen;
  std::map<Category, std::size_t> counts;
  std::size_t nodes = 0;
  std::size_t files = 0;
  for (const Problem& fault : review.problems) {
    if (fault.id == whole_fleet) {
      clauses.push_back(fault.seen);
    } else if (fault.host.empty()) {
      ++files;
    } else if (seen.insert(fault.host).second) {
      ++counts[category_of(fault)];
      ++nodes;
    }
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [problem, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, words.at(static_cast<std::size_t>(problem))));
  }
  if (nodes > 0) {
    clauses.insert(clauses.begin(),
                   fmt::format("{} of {} {} bad ({})", nodes, counted(review.hosts.size(), "node"),
                               nodes == 1 ? "is" : "are", join(parts, ", ")));
  }
  if (files > 0) clauses.push_back(counted(files, "file") + " cannot be read");
  return clauses;
}

std::string passing_clause(const Review& review) {
  if (const std::optional<Rollout>& rollout = review.rollout) {
    return fmt::format(
        "on {}, the fleet is no more than {:g}% slower in {}", counted(rollout->nodes, "node"),
        100 * rollout->tolerance,
        counted(rollout->shifts.size() - rollout->count(Trend::inconclusive), "case"));
  }
  if (review.groups.empty() && review.network.has_rails()) {
    const bool has_norm = review.network.pairs.front().log->range.has_value();
    return fmt::format("{} between {}",
                       has_norm ? "every rail reaches its rate" : "no rail stands out",
                       counted(review.hosts.size(), "node"));
  }
  std::string subjects = review.groups.empty() ? "pair" : "card";
  if (!review.groups.empty() && !review.network.pairs.empty()) subjects += " or pair";
  return fmt::format("no {} stands out on {}", subjects, counted(review.hosts.size(), "node"));
}

std::string doubting_clause(const Review& review) {
  const Problem& gap = review.gaps.front();
  const auto alike =
      static_cast<std::size_t>(std::ranges::count(review.gaps, gap.seen, &Problem::seen));
  if (gap.host.empty()) return gap.seen;
  return fmt::format("no node is bad, but for {}, {}",
                     alike == 1 ? gap.host : counted(alike, "node"), gap.seen);
}

/// What the verdict leaves open, each sentence with a blank in front.
std::string coverage_text(const Review& review) {
  std::string text;
  const Network& network = review.network;
  const std::size_t possible = network.hosts.size() * (network.hosts.size() - 1) / 2;
  if (network.pairs.size() < possible &&
      std::ranges::all_of(network.pairs, [](const NodePair& it) { return it.hosts.size() == 2; })) {
    text += fmt::format(" {} of {} possible pairs were tested.", network.pairs.size(), possible);
  }
  if (const std::optional<Rollout>& rollout = review.rollout) {
    if (const std::size_t open = rollout->count(Trend::inconclusive); open > 0) {
      text += fmt::format(" {} of {} cannot be decided.", open,
                          counted(rollout->shifts.size(), "case"));
    }
    if (rollout->incomparable > 0) {
      text += " " + counted(rollout->incomparable, "figure") + " cannot be compared.";
    }
  } else if (std::ranges::any_of(review.differences, [](const auto& found) {
               return std::ranges::count(found, Aspect::driver_speed, &Difference::aspect) > 0;
             })) {
    text += " The drivers differ in speed.";
  }
  return text;
}

}  // namespace

std::string summary_of(const Review& review) {
  std::string text = join(fault_clauses(review), ", and ");
  if (text.empty()) text = review.gaps.empty() ? passing_clause(review) : doubting_clause(review);
  return label_of(review.outcome()) + ": " + text + "." + coverage_text(review);
}

}  // namespace gpubench::fleet
