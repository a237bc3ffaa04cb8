// The order in which one compute unit runs its warps, from the stamps that each of them left.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/findings/rules.hpp"
#include "report/findings/trace.hpp"

namespace gpubench::findings {
namespace {

using Stamps = std::span<const double>;

/// The end of each of a warp's segments. Its first stamp is left out, since a warp may take that
/// and then wait for its turn. Empty when the trace is malformed.
std::vector<Stamps> segment_ends(Stamps stamps, std::size_t warps) {
  if (warps < 2 || stamps.size() % warps != 0 || stamps.size() / warps < 5) return {};
  const std::size_t each = stamps.size() / warps;
  std::vector<Stamps> ends;
  for (std::size_t warp = 0; warp < warps; ++warp) {
    const Stamps own = stamps.subspan(warp * each + 1, each - 1);
    if (!std::ranges::is_sorted(own) || own.back() < own.front() + 1) return {};
    ends.push_back(own);
  }
  return ends;
}

/// The mean number of groups that are under way, where `group` gives each warp's.
double under_way(const std::vector<Stamps>& warps, auto group) {
  struct Span {
    double first = 1e300;
    double last = 0;
    void include(Stamps stamps) {
      first = std::min(first, stamps.front());
      last = std::max(last, stamps.back());
    }
  };
  std::map<double, Span> spans;
  Span all;
  for (std::size_t warp = 0; warp < warps.size(); ++warp) {
    spans[group(warp)].include(warps[warp]);
    all.include(warps[warp]);
  }
  double sum = 0;
  for (const auto& [name, span] : spans) sum += span.last - span.first;
  return sum / (all.last - all.first);
}

/// Jain's index of the warps' progress when the first one finishes: 1 when all are level.
double fairness_of(const std::vector<Stamps>& warps) {
  const double moment = std::ranges::min(warps, {}, [](Stamps own) { return own.back(); }).back();
  double sum = 0;
  double squares = 0;
  for (const Stamps own : warps) {
    const auto done = static_cast<double>(std::ranges::upper_bound(own, moment) - own.begin());
    sum += done;
    squares += done * done;
  }
  return sum * sum / (static_cast<double>(warps.size()) * squares);
}

/// Whether all the warps of each block finish before any of a later block. There must be three
/// blocks, since two might do so by chance.
bool finish_by_age(const std::vector<Stamps>& warps, Stamps blocks) {
  std::map<double, std::vector<double>> ends;
  for (std::size_t warp = 0; warp < warps.size(); ++warp) {
    ends[blocks[warp]].push_back(warps[warp].back());
  }
  const auto overlap = [](const auto& older, const auto& younger) {
    return std::ranges::max(older.second) >= std::ranges::min(younger.second);
  };
  return ends.size() >= 3 && std::ranges::adjacent_find(ends, overlap) == ends.end();
}

struct Classification {
  const char* name;
  const char* words;
};

Classification policy_of(double active, double warps, double schedulers, bool by_age) {
  // With a scheduler for each warp nothing has to choose. Four is the most that is common.
  if (warps >= 2 * (schedulers > 0 ? schedulers : 4)) {
    if (active >= 0.8 * warps) return {"round-robin", "Warps take turns, round-robin"};
    // The loop's branch stalls a warp in each pass, and the next oldest takes over. So even a
    // greedy scheduler has two or three warps under way.
    if (active <= 0.55 * warps && (schedulers == 0 || active <= 3 * schedulers)) {
      return {"greedy", "Scheduling is greedy, so a warp keeps its turn until it stalls"};
    }
    if (by_age) return {"oldest-first", "The oldest blocks come first, and their warps take turns"};
  }
  return {"unclear", "The order of warps is unclear"};
}

Classification interleaving_of(double active_blocks, bool has_several) {
  if (!has_several) return {"unknown", "The trace holds only one block"};
  if (active_blocks >= 1.5) return {"yes", "The warps of different blocks interleave"};
  if (active_blocks <= 1.15) return {"no", "One block finishes before the next gets going"};
  return {"unclear", "Whether blocks interleave is unclear"};
}

}  // namespace

void explain_order(DeviceAnalysis& analysis) {
  const auto figure = analysis.headline(bench::warp_order);
  if (!figure || analysis.device().is_cpu()) return;
  const Stamps blocks = column_of(*figure->result, "block");
  const std::vector<Stamps> warps =
      segment_ends(column_of(*figure->result, "stamps"), blocks.size());
  if (warps.empty()) return;

  const double active =
      under_way(warps, [](std::size_t warp) { return static_cast<double>(warp); });
  const double active_blocks = under_way(warps, [&](std::size_t warp) { return blocks[warp]; });
  const bool has_several = std::ranges::min(blocks) != std::ranges::max(blocks);
  const double fairness = fairness_of(warps);
  const Classification policy = policy_of(active, static_cast<double>(warps.size()),
                                          scheduler_count(analysis), finish_by_age(warps, blocks));
  const Classification interleaving = interleaving_of(active_blocks, has_several);
  analysis.add_finding(
      "warp_order", Severity::insight,
      fmt::format(
          "{}: on average {:.1f} of a compute unit's {} warps are under way, and Jain's "
          "fairness index is {:.2f} (1 is even). {}{}.",
          policy.words, active, warps.size(), fairness, interleaving.words,
          has_several ? fmt::format(", with {:.1f} under way on average", active_blocks) : ""),
      {{"policy", policy.name},
       {"blocks_interleave", interleaving.name},
       {"fairness", fairness},
       {"warps", warps.size()},
       {"active_warps", active}});
}

}  // namespace gpubench::findings
