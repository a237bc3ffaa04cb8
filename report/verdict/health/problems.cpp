// From findings to problems: each symptom goes under its cause.

#include "report/verdict/health/problems.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "core/case_names.hpp"
#include "core/known_errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/findings/conclude.hpp"
#include "report/findings/twins.hpp"
#include "report/findings/warning.hpp"
#include "report/reference/table.hpp"
#include "report/verdict/problem_table.hpp"
namespace gpubench::health {
namespace {

/// For the failures of one card, all of one kind.
std::string step_for_failures(const Run& run, const std::vector<const Result*>& cases) {
  const Result& first = *cases.front();
  if (is_collective(first)) {
    return "Any of the cards may be to blame: try fewer. Run `gpubench topology`, and read the "
           "kernel log (dmesg).";
  }
  if (first.status != Status::wrong) {
    return "Run `gpubench doctor`, and read the kernel log (dmesg).";
  }

  const auto crosses_link = [](const Result* it) {
    return suite_of(it->benchmark) == "transfer" && it->benchmark != bench::transfer_d2d;
  };
  const DeviceInfo& device = run.device(first.device);
  if (device.is_real_accelerator() && !device.shares_host_memory &&
      std::ranges::all_of(cases, crosses_link)) {
    return "Only copies that cross its link are wrong. Trust no work from it: reseat the card, and "
           "try it without its riser, or in another slot.";
  }
  return "Trust no work from this device until it passes: try another driver, and then replace the "
         "card.";
}

/// One for each card and kind of failure. A failed copy between two cards is put down to the one
/// that more such copies have in common.
std::vector<Finding> failed_cases(const Run& run) {
  std::map<std::string, int> failed_copies;
  for (const Result& result : run.results) {
    if (result.benchmark != bench::transfer_peer || !is_failure(result.status)) continue;
    ++failed_copies[result.device];
    ++failed_copies[result.params.text(param::peer)];
  }
  std::map<std::tuple<std::string, bool, bool>, std::vector<const Result*>> groups;
  for (const Result& result : run.results) {
    if (!is_failure(result.status) || is_misreported(result)) continue;
    const std::string peer = result.params.text(param::peer);
    const bool blames_peer = result.benchmark == bench::transfer_peer && !peer.empty() &&
                             failed_copies[peer] > failed_copies[result.device];
    groups[{blames_peer ? peer : result.device, result.status == Status::wrong,
            is_collective(result)}]
        .push_back(&result);
  }
  std::vector<Finding> found;
  for (const auto& [key, cases] : groups) {
    const auto& [device, is_wrong, spans_cards] = key;
    const Result& first = *cases.front();
    const std::string evidence =
        fmt::format("{} {}{}: {}", describe(first),
                    is_wrong ? "gave a wrong answer" : "failed (" + name_of(first.status) + ")",
                    cases.size() > 1 ? ", as did " + counted(cases.size() - 1, "other case") : "",
                    first.reason.substr(0, first.reason.find_last_not_of(". ") + 1));
    Fields data{{"evidence", evidence}};
    if (spans_cards) data.set("collective", true);
    Problem advice{.id = is_wrong ? "wrong_answer" : "failed_case",
                   .next_step = step_for_failures(run, cases)};
    // The doctor has diagnosed gpubench's own failures.
    if (const auto known = first.method == 0 ? known_error_in(first.reason) : std::nullopt) {
      advice = *known;
      data.set("cause", advice.cause);
    }
    found.push_back(findings::warning(device, advice.id, evidence + ".", advice.next_step, data));
  }
  return found;
}

/// A row of the table of problems, as it holds for one finding on one card.
struct Cause : ProblemKind {
  bool is_fault = false;
  bool is_symptom() const { return weight == Weight::symptom; }
};

bool has_judged_arithmetic(const Assessment& assessment, const DeviceInfo& device) {
  return std::ranges::any_of(assessment.figures, [&](const findings::JudgedFigure& figure) {
    return figure.device == &device && figure.range &&
           findings::subsystem_of(figure.metric) == findings::Subsystem::arithmetic;
  });
}

/// Whether a warning that would fail most cards is normal for this one.
bool is_excused(const Finding& finding, const Assessment& assessment) {
  const DeviceInfo& device = assessment.run->device(finding.device);
  // A laptop is built to run into its heat limit, and its maker sets its power limit.
  if (finding.id == "throttled") {
    // One reading proves nothing. NVML also sets the bit of the hardware's protection while a clock
    // changes, which a run's many readings can meet twice.
    const std::vector<std::string>& reasons = device.conditions.throttle_reasons;
    const bool names_cause =
        std::ranges::count(reasons, "thermal") + std::ranges::count(reasons, "power_brake") > 0;
    return reference::is_laptop(device) || finding.data.number("readings") < (names_cause ? 2 : 3);
  }
  if (finding.id == "power_limited") {
    return reference::is_laptop(device) || has_judged_arithmetic(assessment, device);
  }
  // A CPU's cores are shared with whatever else the machine does.
  return finding.id == "stalls" && !device.is_real_accelerator();
}

void place_symptom(Cause& cause, const Finding& finding) {
  using findings::Subsystem;
  const Subsystem subsystem =
      from_name<Subsystem>(finding.data.text("subsystem")).value_or(Subsystem::arithmetic);
  cause.parts = part::clocks;
  if (subsystem == Subsystem::host_link) cause.parts = part::host_link;
  if (subsystem == Subsystem::fabric) cause.parts = part::fabric;
  if (finding.data.find("spans_nodes") != nullptr) cause.parts = part::between_nodes;
  cause.spreads = cause.spreads && subsystem == Subsystem::fabric;
  // A card that is slow throughout, for no reason that its sensors give, has one problem.
  const bool explains_card = finding.id == "low_share" && subsystem != Subsystem::fabric;
  cause.explains = explains_card ? part::clocks | part::host_link : cause.parts;
  if (finding.id == "slower_twin") {
    cause.is_fault = finding.data.number("share") < findings::twin_shares(subsystem).fault;
  }
}

/// Nothing for a finding that has no bearing on health.
std::optional<Cause> cause_of(const Finding& finding, const Assessment& assessment) {
  Cause cause{kind_of(finding.id)};
  if (finding.severity != Severity::warning) {
    if (!cause.notes_insight) return std::nullopt;
    return cause.weight == Weight::note && !cause.is_setting ? cause : Cause{};
  }
  if (finding.data.text("spares_peers") == "true") cause.explains &= ~part::fabric;
  if (finding.device.empty()) {
    cause.is_fault = cause.weight == Weight::fault;
    return cause;
  }
  cause.is_fault = cause.weight != Weight::note && !is_excused(finding, assessment);
  if (cause.is_symptom()) place_symptom(cause, finding);
  if (!cause.is_symptom() && cause.parts == part::host_link) {
    const DeviceInfo& device = assessment.run->device(finding.device);
    if (!reference::has_own_fabric(device)) cause.explains |= part::fabric;
  }
  return cause;
}

struct Suspect {
  Problem problem;
  Cause cause;
  Parts shown = 0;  ///< Those whose slowness the problem already quotes.
};

Problem problem_from(const Finding& finding) {
  const std::string seen = finding.data.text("seen");
  Problem problem{.id = finding.id,
                  .seen = seen.empty() ? finding.text : seen,
                  .cause = finding.data.text("cause"),
                  .next_step = finding.data.text("next_step"),
                  .devices = {finding.device},
                  .findings = {{finding.device, finding.id}}};
  if (finding.id == "slow_peer_pair") problem.devices.push_back(finding.data.text("peer"));
  if (finding.device.empty() || finding.data.find("collective") != nullptr) problem.devices.clear();
  return problem;
}

void add_symptom(Suspect& suspect, const Finding& finding, const Cause& cause) {
  Problem& problem = suspect.problem;
  suspect.cause.is_fault |= cause.is_fault || cause.is_symptom();
  const bool is_repeat = std::ranges::any_of(
      problem.findings, [&](const auto& it) { return it.second == finding.id; });
  problem.findings.emplace(finding.device, finding.id);
  const bool is_listed = std::ranges::count(problem.devices, finding.device) > 0;
  if (finding.id == problem.id && !is_listed && !problem.devices.empty()) {
    problem.devices.push_back(finding.device);
    return;
  }
  if (is_repeat && finding.data.find("evidence") == nullptr) return;
  // A second measure of the same loss adds nothing.
  if (cause.is_symptom() && (suspect.shown & cause.parts) != 0) return;
  if (cause.is_symptom()) suspect.shown |= cause.parts;
  const std::string evidence = finding.data.text("evidence");
  if (evidence.empty()) {
    problem.seen += " " + problem_from(finding).seen;
  } else {
    problem.symptoms.push_back(evidence);
  }
}

/// Causes come first, so that each symptom finds the problem that explains it.
std::vector<std::pair<Cause, const Finding*>> ranked_causes(const Assessment& assessment,
                                                            const std::vector<Finding>& all) {
  std::vector<std::pair<Cause, const Finding*>> ranked;
  for (const Finding& finding : all) {
    if (const auto cause = cause_of(finding, assessment)) ranked.emplace_back(*cause, &finding);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& it) { return it.first.rank; });
  return ranked;
}

/// Whether a cause that was found elsewhere in the machine also covers one that spreads.
bool accounts_for(const Cause& found, const Cause& spreading) {
  if (found.is_setting) return spreading.is_symptom() && (found.explains & spreading.parts) != 0;
  return found.is_fault && found.parts == spreading.parts;
}

std::vector<Suspect> group_by_cause(const Assessment& assessment, const std::vector<Finding>& all) {
  std::vector<Suspect> suspects;
  std::map<std::string, std::vector<std::size_t>> suspects_of;  // By device.
  for (const auto& entry : ranked_causes(assessment, all)) {
    const Cause& cause = entry.first;
    const Finding& finding = *entry.second;
    const Problem own = problem_from(finding);
    std::size_t first = suspects.size();
    for (const std::string& device : own.devices) {
      for (const std::size_t place : suspects_of[device]) {
        if ((suspects[place].cause.explains & cause.parts) != 0) first = std::min(first, place);
      }
    }
    auto suspect = suspects.begin() + static_cast<std::ptrdiff_t>(first);
    if (suspect == suspects.end() && cause.spreads) {
      suspect = std::ranges::find_if(
          suspects, [&](const Suspect& it) { return accounts_for(it.cause, cause); });
    }
    const auto place = static_cast<std::size_t>(suspect - suspects.begin());
    const std::size_t listed = suspect == suspects.end() ? 0 : suspect->problem.devices.size();
    if (suspect == suspects.end()) {
      suspects.push_back({own, cause, cause.is_symptom() ? cause.parts : 0});
    } else {
      add_symptom(*suspect, finding, cause);
    }
    for (const std::string& device : std::span{suspects[place].problem.devices}.subspan(listed)) {
      suspects_of[device].push_back(place);
    }
  }
  return suspects;
}

/// What so many cards show is said once, with the figures of the first.
void fold_across_cards(std::vector<Problem>& problems, std::size_t cards) {
  std::map<std::string, std::vector<std::string>> devices_by_id;
  for (const Problem& problem : problems) {
    if (!problem.device().empty()) devices_by_id[problem.id].push_back(problem.device());
  }
  for (const auto& entry : devices_by_id) {
    const auto& [id, devices] = entry;
    if (cards < 2 || devices.size() < cards) continue;
    const auto is_one = [&](const Problem& it) {
      return it.id == entry.first && !it.device().empty();
    };
    Problem& first = *std::ranges::find_if(problems, is_one);
    for (const Problem& other : problems) {
      if (&other != &first && is_one(other)) {
        first.findings.insert(other.findings.begin(), other.findings.end());
      }
    }
    first.devices = devices;
    std::erase_if(problems, is_one);
  }
}

}  // namespace

bool is_misreported(const Result& result) {
  return result.method == 0 && result.status == Status::implausible;
}

void find_problems(Assessment& assessment) {
  const Run& run = *assessment.run;
  std::vector<Finding> all = health_findings(run);
  std::ranges::move(machine_findings(run), std::back_inserter(all));
  std::ranges::move(failed_cases(run), std::back_inserter(all));

  // A card that two drivers see is blamed under its first id.
  const std::vector<const DeviceInfo*> cards = cards_of(run);
  std::map<std::string, std::size_t> places;
  std::map<std::string, std::string> first_ids;
  for (const DeviceInfo& device : run.devices) {
    places.emplace(device.id, places.size());
    if (!device.is_real_accelerator() || std::ranges::binary_search(cards, &device)) continue;
    first_ids[device.id] = (*std::ranges::find_if(cards, [&](const DeviceInfo* it) {
                             return same_card(*it, device);
                           }))->id;
  }
  for (Finding& finding : all) {
    if (first_ids.contains(finding.device)) finding.device = first_ids.at(finding.device);
  }
  for (Suspect& suspect : group_by_cause(assessment, all)) {
    (suspect.cause.is_fault ? assessment.problems : assessment.notes)
        .push_back(std::move(suspect.problem));
  }
  for (std::vector<Problem>* list : {&assessment.problems, &assessment.notes}) {
    std::ranges::stable_sort(*list, {}, [&](const Problem& it) {
      return it.devices.empty() ? 0 : places[it.devices.front()];
    });
  }
  // A problem that every card shows is the machine's. Any other must keep its own card's figures.
  fold_across_cards(assessment.problems, cards.size());
  fold_across_cards(assessment.notes, 2);
}

}  // namespace gpubench::health
