#include "report/verdict/health/assessment.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <iterator>
#include "core/text.hpp"
#include "report/reference/table.hpp"
#include "report/verdict/health/evidence.hpp"
#include "report/verdict/health/expectation.hpp"
#include "report/verdict/health/problems.hpp"
namespace gpubench::health {
namespace {

using findings::JudgedFigure;

/// Whether one of the fresh problems says what a recorded one does.
bool is_found_again(const Problem& recorded, const std::vector<Problem>& fresh) {
  const auto is_found_on = [&](const std::string& device) {
    return std::ranges::any_of(fresh, [&](const Problem& it) {
      const bool covers_device = it.devices.empty() || std::ranges::count(it.devices, device) > 0;
      return (it.id == recorded.id && covers_device) || it.findings.contains({device, recorded.id});
    });
  };
  if (recorded.devices.empty()) return std::ranges::count(fresh, recorded.id, &Problem::id) > 0;
  return std::ranges::all_of(recorded.devices, is_found_on);
}

/// A saved verdict never improves. Only the user's own reference figures overrule it, in what it
/// owes to the built-in ones.
void add_recorded(Assessment& assessment) {
  const Run& run = *assessment.run;
  const bool has_users_norms = std::ranges::any_of(run.devices, [](const DeviceInfo& device) {
    const reference::Card* card = reference::table().card_of(device);
    return card != nullptr && card->in_users_file;
  });
  const auto still_standing = [&](std::vector<Problem> recorded,
                                  const std::vector<Problem>& fresh) {
    std::erase_if(recorded, [&](const Problem& it) {
      const bool rests_on_norms = it.id == "low_share" || it.id == card_not_judged;
      return (rests_on_norms && has_users_norms) || is_found_again(it, fresh);
    });
    return recorded;
  };

  const std::vector<Problem> standing = still_standing(run.recorded.problems, assessment.problems);
  // The doctor knows more of a case than that it failed.
  std::erase_if(assessment.problems, [&](const Problem& it) {
    return it.id == "failed_case" && std::ranges::any_of(standing, [&](const Problem& diagnosed) {
             return !diagnosed.cause.empty() && diagnosed.devices == it.devices;
           });
  });
  assessment.problems.insert(assessment.problems.begin(), standing.begin(), standing.end());
  std::ranges::move(still_standing(run.recorded.gaps, assessment.gaps),
                    std::back_inserter(assessment.gaps));
  std::ranges::copy(run.recorded.notes, std::back_inserter(assessment.notes));
}

}  // namespace

const JudgedFigure* Assessment::figure_of(const Result& result) const {
  const auto found = std::ranges::lower_bound(figures, &result, {}, &JudgedFigure::result);
  return found != figures.end() && found->result == &result ? &*found : nullptr;
}

Assessment assess(const Run& run) {
  Assessment assessment;
  assessment.run = &run;
  assessment.figures = findings::judge_figures(run);
  find_problems(assessment);
  account_for_evidence(assessment);
  for (const std::string& spec : run.expectations) {
    check_expectation(parse_expectation(spec), assessment);
  }
  add_recorded(assessment);
  return assessment;
}

Verdict assess_topology(const Run& run) {
  Assessment assessment;
  assessment.run = &run;
  find_problems(assessment);
  std::vector<std::string> hidden;
  for (const CardSlot& card : run.topology.cards) {
    // A processor's own graphics has no link, and may sit right on the host bridge.
    const bool is_built_in = card.bridges.size() == 1 && !run.topology.is_virtual;
    if (!card.link && !is_built_in) hidden.push_back(card.pci);
  }
  if (!hidden.empty()) {
    assessment.gaps.push_back(
        {"path_unknown", "the link of " + some_of(hidden) + " cannot be read"});
  }
  return assessment;
}

void require_every_figure(Assessment& assessment) {
  if (assessment.unjudged.empty() || !assessment.gaps.empty()) return;
  assessment.gaps.push_back({.id = "strict", .seen = "not every figure could be judged"});
}

std::vector<const DeviceInfo*> cards_of(const Run& run) {
  std::vector<const DeviceInfo*> cards;
  std::map<std::string, std::vector<const DeviceInfo*>> by_address;  // By UUID, and by PCI address.
  for (const DeviceInfo& device : run.devices) {
    const auto is_other_route = [&](const DeviceInfo* card) {
      return card->backend != device.backend && same_card(*card, device);
    };
    if (!device.is_real_accelerator() ||
        std::ranges::any_of(by_address[device.uuid], is_other_route) ||
        std::ranges::any_of(by_address[device.pci], is_other_route)) {
      continue;
    }
    cards.push_back(&device);
    for (const std::string& address : {device.uuid, device.pci}) {
      if (!address.empty()) by_address[address].push_back(&device);
    }
  }
  return cards;
}

std::string inventory_text(const Run& run) {
  std::map<std::string, int> counts;
  // Where a log gives no addresses, each driver that lists a model is taken to list the same cards.
  std::map<std::pair<std::string, std::string>, int> by_driver;
  for (const DeviceInfo* card : cards_of(run)) {
    const bool has_address = !card->uuid.empty() || !card->pci.empty();
    int& count = counts[card->name.empty() ? "unnamed card" : card->name];
    count = std::max(count,
                     ++by_driver[{card->name, has_address ? "" : card->backend + card->runtime}]);
  }
  std::vector<std::string> pieces;
  pieces.reserve(counts.size());
  for (const auto& [name, count] : counts) pieces.push_back(fmt::format("{} x {}", count, name));
  if (!pieces.empty()) return some_of(pieces, 4);
  if (run.devices.empty()) return run.tool_version.empty() ? "no figures" : "no usable GPU";
  return std::ranges::any_of(run.devices, &DeviceInfo::emulated)
             ? "no GPU, only an emulator on the CPU"
             : "no GPU, only a CPU";
}

}  // namespace gpubench::health
