#include "report/verdict/gate/new_faults.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "report/matching/cases.hpp"
#include "report/verdict/health/assessment.hpp"
#include "report/verdict/problem_table.hpp"

namespace gpubench::gate {
namespace {

/// The gate has rules of its own for these, with waivers, repeats and counts that start again.
bool is_gates_own(const std::string& id) {
  constexpr std::array ids{"failed_case", "wrong_answer", "stalls",
                           "memory_leak", "xid_errors",   "ecc_errors"};
  return std::ranges::count(ids, id) > 0;
}

/// The run as the judge is to see it. A figure counts against it only where the gate, which knows
/// its noise and the policy, calls it slower too.
Run with_gates_rulings(Run run, const Review& review) {
  const CaseIndex index{run};
  for (const JudgedCase& judged : review.cases) {
    const Result* found = index.find(judged.subject);
    if (found == nullptr) continue;
    Result& result = run.results.at(static_cast<std::size_t>(found - run.results.data()));
    if (!judged.waiver.empty() || judged.method_changed) {
      result.headline = judged.method_changed && judged.waiver.empty();
    } else if (judged.old_value && result.value && judged.verdict != CaseVerdict::slower) {
      result.value = judged.old_value;
    }
  }
  std::erase_if(run.recorded.problems,
                [](const Problem& it) { return kind_of(it.id).weight == Weight::symptom; });
  return run;
}

/// A problem that was recorded has no findings, and stands for itself.
std::set<std::pair<std::string, std::string>> findings_of(const Problem& problem) {
  std::set<std::pair<std::string, std::string>> found = problem.findings;
  if (found.empty()) found.emplace(problem.device(), problem.id);
  return found;
}

}  // namespace

void add_new_faults(Review& review, const Run& old, const Run& now,
                    const std::vector<DevicePair>& pairs) {
  std::set<std::pair<std::string, std::string>> known;
  const health::Assessment before = health::assess(old);
  for (const Problem& problem : before.problems) {
    for (const auto& [device, id] : findings_of(problem)) {
      if (device.empty()) known.emplace(device, id);
      if (const DevicePair* pair = pair_of(pairs, device)) known.emplace(pair->now.id, id);
    }
  }

  const Run ruled = with_gates_rulings(now, review);
  const health::Assessment assessment = health::assess(ruled);
  for (const Problem& problem : assessment.problems) {
    auto findings = findings_of(problem);
    std::erase_if(findings, [](const auto& it) { return is_gates_own(it.second); });
    if (findings.empty()) continue;
    if (std::ranges::includes(known, findings)) {
      const std::string where = problem.devices.empty() ? "" : ", " + some_of(problem.devices, 8);
      review.add_note("As in the baseline" + where + ": " + problem.description());
    } else {
      review.problems.push_back(problem);
    }
  }
  for (const Problem& gap : assessment.gaps) {
    // The gate says for itself what it has compared, and what was skipped.
    constexpr std::array own{health::card_not_judged, "incomplete", "mostly_skipped",
                             "nothing_measured", "undecided_loss"};
    const bool was_so =
        gap.id == "cut_down_card" && std::ranges::count(before.gaps, gap.seen, &Problem::seen) > 0;
    if (std::ranges::count(own, gap.id) == 0 && !was_so) review.gaps.push_back(gap);
  }
}

}  // namespace gpubench::gate
