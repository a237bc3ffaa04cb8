#include "report/verdict/gate/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/case_names.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/matching/score.hpp"
#include "report/verdict/gate/environment.hpp"
#include "report/verdict/gate/evidence.hpp"
#include "report/verdict/gate/host_state.hpp"
#include "report/verdict/gate/new_faults.hpp"
#include "report/verdict/gate/series.hpp"
#include "report/verdict/gate/small_copies.hpp"
#include "report/verdict/gate/symptoms.hpp"
#include "report/verdict/gate/warnings.hpp"

namespace gpubench::gate {
namespace {

JudgedCase with_verdict(JudgedCase judged, CaseVerdict verdict, std::string reason = "") {
  judged.verdict = verdict;
  judged.reason = std::move(reason);
  return judged;
}

JudgedCase by_evidence(JudgedCase judged, const Evidence& evidence) {
  const Better better = judged.subject.better;
  const double tolerated = tolerated_loss(judged.tolerance, better);
  const double threshold = std::max(tolerated, evidence.alarm);
  const double catchable = loss_of(-evidence.catchable(tolerated), better);
  judged.catchable = catchable;
  judged.unsettled = evidence.unsettled;
  judged.new_value =
      judged.old_value.value_or(0) * (1 + change_of(-evidence.loss - evidence.explained, better));
  judged.awaits_host = evidence.awaits_host;
  judged.host_bounds_it = evidence.has_control;
  if (evidence.slower) return with_verdict(judged, CaseVerdict::slower);
  if (evidence.host_in_the_way) {
    judged.host_in_the_way = true;
    return with_verdict(judged, CaseVerdict::inconclusive,
                        "the host was busy, or not as fast or slow as in the baseline");
  }
  if (evidence.explained > threshold) {
    judged.host_explains_it = true;
    return with_verdict(judged, CaseVerdict::same,
                        "the host is slower by as much, without the driver");
  }
  if (evidence.unsettled && evidence.alarms == 1 && judged.subject.rounds.size() == 1) {
    return with_verdict(judged, CaseVerdict::inconclusive,
                        "one run is too few for noise with such outliers");
  }
  if (evidence.alarms > 1 || evidence.loss > threshold) {
    return with_verdict(judged, CaseVerdict::inconclusive,
                        "slower in some runs, and not in others");
  }
  if (-evidence.loss > threshold) return with_verdict(judged, CaseVerdict::faster);
  // Showing that a loss is inside the tolerance itself would take a far quieter machine.
  const double at_most = evidence.loss + evidence.margin;
  if (evidence.loss <= tolerated && at_most <= 2 * tolerated) {
    return with_verdict(judged, CaseVerdict::same,
                        evidence.alarms > 0 ? "one run was slow, and the others were not" : "");
  }
  if (std::min(evidence.loss, evidence.drift) > std::max(tolerated, large_loss)) {
    judged.host_in_the_way = true;
    return with_verdict(judged, CaseVerdict::inconclusive,
                        "other noisy cases lost " +
                            share_text(loss_of(-evidence.drift, Better::higher)) +
                            " too, which may be the machine's drift");
  }
  return with_verdict(
      judged, CaseVerdict::inconclusive,
      "too noisy: only a loss of " + share_text(catchable) + " or more would be caught");
}

/// How many more runs are under the floor than are not.
std::ptrdiff_t lead_under_floor(const Result& now, const CasePolicy& terms) {
  if (!terms.floor || !has_direction(now)) return -1;
  const double floor = score_of(*terms.floor, now.better);
  const std::vector<double> scores = scores_of(now);
  return 2 * std::ranges::count_if(scores, [&](double it) { return it < floor; }) -
         std::ssize(scores);
}

JudgedCase with_other_method(JudgedCase judged, int old_method) {
  const int method = judged.subject.method;
  judged.method_changed = true;
  return with_verdict(std::move(judged), CaseVerdict::inconclusive,
                      fmt::format("measured by another method ({}, not {}): record a new baseline",
                                  method, old_method));
}

JudgedCase judge_speed(JudgedCase judged, const Result& old, const LossTest& test) {
  const Result& now = judged.subject;
  if (!has_direction(now)) return judged;
  const bool same_choices = old.choices.empty() || old.choices == now.choices;
  const std::optional<Evidence> evidence =
      test(old, now, tolerated_loss(judged.tolerance, now.better));
  if (!evidence) {
    return with_verdict(judged, CaseVerdict::inconclusive, "too few rounds for a t test");
  }
  judged = by_evidence(std::move(judged), *evidence);
  if (judged.verdict == CaseVerdict::slower && !same_choices) {
    judged.reason = "the old and the new side ran different kernel variants";
  }
  return judged;
}

/// `old` is null for a case that only the new side has.
JudgedCase judge_case(const Result* old, const Result& now, const CasePolicy& terms,
                      const LossTest& test) {
  JudgedCase judged{.subject = now, .new_value = now.value, .tolerance = terms.tolerance};
  const bool comparable = old != nullptr && is_comparable(*old, now);
  if (comparable) judged.old_value = old->value;
  if (now.status == Status::skipped) {
    return with_verdict(judged, CaseVerdict::missing, "skipped: " + now.reason);
  }
  if (is_failure(now.status)) {
    return with_verdict(judged, CaseVerdict::failed, name_of(now.status) + ": " + now.reason);
  }
  const std::optional<Symptom> symptom = old == nullptr ? std::nullopt : new_symptom(*old, now);
  if (symptom && symptom->fails) {
    judged.unsettled = symptom->unsettled;
    return with_verdict(judged, CaseVerdict::failed, symptom->text);
  }
  if (const std::ptrdiff_t lead = lead_under_floor(now, terms); lead > 0) {
    judged.unsettled = lead < confirming_lead;
    return with_verdict(
        judged, CaseVerdict::slower,
        "worse than the policy's floor of " + format_figure(terms.floor.value_or(0), now.unit));
  }
  if (old == nullptr) return with_verdict(judged, CaseVerdict::added);
  if (old->method != now.method) {
    if (old->unit == now.unit && old->value > 0.0) {
      judged.across_methods = now.value.value_or(0) / old->value.value_or(1) - 1;
    }
    return with_other_method(judged, old->method);
  }
  if (!comparable) {
    return with_verdict(judged, CaseVerdict::inconclusive,
                        "its unit, or whether higher is better, differs from the baseline's");
  }
  const std::string digest = now.details.text("digest");
  const std::string old_digest = old->details.text("digest");
  judged.bits_changed = !digest.empty() && !old_digest.empty() && digest != old_digest;
  judged.error_is_unknown = old->details.number("error") && !now.details.number("error");
  judged = judge_speed(std::move(judged), *old, test);
  judged.unsettled = judged.unsettled || lead_under_floor(now, terms) == 0;
  if (!symptom || !has_direction(now) || judged.verdict == CaseVerdict::slower) return judged;
  return with_verdict(judged, CaseVerdict::inconclusive, symptom->text);
}

/// Nothing for a case that a plain run leaves out, while the run has another in its place.
std::optional<JudgedCase> judge_absent(const Result& old, const Run& now,
                                       const std::vector<DevicePair>& pairs) {
  const std::optional<Result> renamed = as_now(old, pairs);
  JudgedCase judged{.subject = renamed.value_or(old), .device_is_gone = !renamed};
  const Result& wanted = judged.subject;
  const auto but_size = [](const Result& it) { return key_of(it.params.without({param::bytes})); };
  int newest_method = old.method;
  for (const Result& sibling : now.results) {
    if (!renamed || sibling.device != wanted.device || sibling.benchmark != old.benchmark ||
        sibling.params.text(param::peer) != wanted.params.text(param::peer)) {
      continue;
    }
    // The pair's direct copy stands in even when it is skipped, as it is without peer access.
    if (is_secondary_peer_copy(old.benchmark, old.params)) return std::nullopt;
    if (!sibling.value || !sibling.headline) continue;
    // The default size of transfer.managed has not always been the same.
    // Nor has the end of the sweeps across the link.
    const bool is_sweep_of_link = !old.headline && old.params.find(param::host_memory) != nullptr;
    const bool size_is_optional =
        is_small_copy(old) || is_sweep_of_link || old.benchmark == bench::transfer_managed;
    if (size_is_optional && but_size(sibling) == but_size(wanted)) return std::nullopt;
    newest_method = std::max(newest_method, sibling.method);
  }
  // A large node times only its first card's start.
  if (renamed && old.benchmark == bench::driver_init &&
      std::ranges::count(now.results, old.benchmark, &Result::benchmark) > 0) {
    return std::nullopt;
  }
  // A new method may come with other sizes.
  if (newest_method > old.method) {
    judged.subject.method = newest_method;
    return with_other_method(judged, old.method);
  }
  judged.old_value = old.value;
  return with_verdict(judged, CaseVerdict::missing,
                      renamed ? "not measured with these parameters" : "its device is gone");
}

void add_case(Review& verdict, JudgedCase judged, const CasePolicy& terms) {
  if (judged.verdict <= CaseVerdict::inconclusive) {
    const bool is_about_speed = judged.verdict >= CaseVerdict::slower;
    judged.waiver = is_about_speed && terms.waiver.empty() ? terms.speed_waiver : terms.waiver;
    if (is_about_speed && judged.subject.is_untried()) {
      judged.waiver = "its kernel has not been tried on such a card";
    }
  }
  if (judged.verdict < CaseVerdict::added || judged.subject.better != Better::neither) {
    verdict.cases.push_back(std::move(judged));
  }
}

void add_failing_cases(Review& verdict) {
  for (const JudgedCase& it : verdict.cases) {
    if (it.fails_gate()) verdict.add_problem(failing_case, describe(it.subject));
  }
}

}  // namespace

double tolerated_loss(double tolerance, Better better) {
  return better == Better::lower ? std::log1p(tolerance) : -std::log1p(-tolerance);
}

double Evidence::catchable(double tolerated_loss) const {
  return std::max(tolerated_loss, alarm) + 1.645 * noise;
}

std::vector<std::string> Review::other_problems() const {
  std::vector<std::string> texts;
  for (const Problem& problem : problems) {
    if (problem.id == failing_case) continue;
    texts.push_back((problem.devices.empty() ? "" : some_of(problem.devices, 8) + ": ") +
                    problem.text());
  }
  return texts;
}

bool Review::is_of_own_benchmarks() const {
  const auto is_own = [](const JudgedCase& it) { return is_own_benchmark(it.subject.benchmark); };
  return !cases.empty() && std::ranges::all_of(cases, is_own);
}

Review judge(const Run& old, const Run& now, const Policy& policy, const LossTest& test) {
  const std::vector<DevicePair> pairs = pair_devices(old.devices, now.devices);
  Review verdict = judge_environment(old, now, pairs, policy.expected_drivers);

  const CaseIndex index{now};
  std::set<const Result*> seen;
  std::size_t left_out = 0;
  for (const Result& before : old.results) {
    if (before.status != Status::ok) continue;
    const CasePolicy terms = policy.terms_for(old.device(before.device), before);
    const Result* after = index.find(before, pairs);
    seen.insert(after);
    if (after != nullptr) {
      add_case(verdict, judge_case(&before, *after, terms, test), terms);
    } else if (std::optional<JudgedCase> absent = judge_absent(before, now, pairs)) {
      if (!now.complete && !absent->device_is_gone) continue;  // The run's gap speaks for it.
      add_case(verdict, std::move(*absent), terms);
    } else {
      ++left_out;
    }
  }
  for (const Result& after : now.results) {
    if (!seen.contains(&after) && (is_failure(after.status) || (after.headline && after.value))) {
      const CasePolicy terms = policy.terms_for(now.device(after.device), after);
      add_case(verdict, judge_case(nullptr, after, terms, test), terms);
    }
  }
  allow_for_disturbed_host(verdict.cases);
  std::ranges::stable_sort(verdict.cases, {}, [](const JudgedCase& it) {
    return std::tuple{!it.fails_gate(), it.verdict,
                      -speed_lost(it.change().value_or(0), it.subject.better)};
  });
  if (left_out > 0) {
    verdict.add_note(fmt::format(
        "Not judged: {} of the baseline that a plain run leaves out, such as small, staged and "
        "two-way copies. 'gpubench check' without --from measures them.",
        counted(left_out, "case")));
  }
  verdict.warnings = warnings_of(verdict);
  note_changed_bits(verdict);
  add_new_faults(verdict, old, now, pairs);
  add_failing_cases(verdict);
  account_for_evidence(verdict);
  return verdict;
}

}  // namespace gpubench::gate
