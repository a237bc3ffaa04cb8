#include "report/health/assessment.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/case_names.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/health/problems.hpp"
#include "report/matching/own_benchmarks.hpp"

namespace gpubench::health {
namespace {

using findings::JudgedFigure;

/// Why a headline that has no figure of its own is worth a mention. Empty when it is not: a full
/// run has hundreds of cases that explain a card, and say nothing of its health.
std::string reason_to_name(const Result& result, bool benchmark_is_judged, bool card_is_judged) {
  const bool has_norm = findings::metric_of(result).has_value();
  if (result.status == Status::skipped) {
    return has_norm && !benchmark_is_judged ? "skipped: " + result.reason : "";
  }
  if (is_misreported(result)) return result.reason;
  if (result.status != Status::ok) return "";
  if (is_own_benchmark(result.benchmark)) return "not a benchmark of gpubench's, so it has no norm";
  if (result.benchmark == bench::gemm_square && !benchmark_is_judged) {
    return "only the vendor's library has a norm";
  }
  const bool stands_alone = !card_is_judged || (result.method == 0 && !benchmark_is_judged);
  if (!stands_alone) return "";
  return result.params.text(param::host_memory) == "pageable"
             ? "pageable copies depend on the host, and have no norm"
             : "such a figure has no norm";
}

void list_unjudged(Assessment& assessment) {
  std::set<std::pair<std::string, std::string>> named;
  const auto add = [&](Unjudged entry) {
    if (named.emplace(entry.device, entry.what).second) {
      assessment.unjudged.push_back(std::move(entry));
    }
  };
  std::set<std::pair<std::string_view, std::string_view>> benchmarks;
  std::set<std::string_view> with_figures;
  for (const JudgedFigure& figure : assessment.figures) {
    benchmarks.emplace(figure.device->id, figure.result->benchmark);
    with_figures.insert(figure.device->id);
    if (!figure.range) {
      add({figure.device->id, figure.title(), figure.reason, figure.result});
    }
  }
  std::set<std::string_view> cards;
  for (const DeviceInfo& device : assessment.run->devices) {
    if (device.is_real_accelerator()) cards.insert(device.id);
  }
  std::set<std::string_view> unmeasured = cards;
  for (const Result& result : assessment.run->results) {
    unmeasured.erase(result.device);
    if (suite_of(result.benchmark) == "collective") unmeasured.clear();  // Rank 0 stands for all.
    if (!result.headline || !cards.contains(result.device)) continue;
    if (assessment.figure_of(result) != nullptr) continue;
    std::string reason =
        reason_to_name(result, benchmarks.contains({result.device, result.benchmark}),
                       with_figures.contains(result.device));
    if (!reason.empty()) add({result.device, result.benchmark, std::move(reason), &result});
  }
  for (const std::string_view card : unmeasured) {
    add({std::string{card}, "everything", "nothing was measured"});
  }
  if (!assessment.run->complete) add({"", "the rest of the run", "it was cut short"});
}

}  // namespace

std::string Problem::description() const {
  return symptoms.empty() ? seen : seen + " Also, " + join(symptoms, "; and ") + ".";
}

std::string Problem::text() const {
  return next_step.empty() ? description() : description() + " " + next_step;
}

Outcome Assessment::verdict() const {
  if (!problems.empty()) return Outcome::fail;
  return doubt.empty() ? Outcome::pass : Outcome::inconclusive;
}

const JudgedFigure* Assessment::figure_of(const Result& result) const {
  const auto found = std::ranges::lower_bound(figures, &result, {}, &JudgedFigure::result);
  return found != figures.end() && found->result == &result ? &*found : nullptr;
}

bool Assessment::blames(const std::string& device) const {
  return std::ranges::count(problems, device, &Problem::device) > 0;
}

Assessment assess(const Run& run) {
  Assessment assessment{.run = &run, .figures = findings::judge_figures(run)};
  find_problems(assessment);
  list_unjudged(assessment);
  const bool judged_any = std::ranges::any_of(
      assessment.figures, [](const JudgedFigure& figure) { return figure.range.has_value(); });
  if (!judged_any && std::ranges::any_of(run.devices, &DeviceInfo::is_real_accelerator)) {
    assessment.doubt = "no figure could be judged";
  } else if (!judged_any && std::ranges::count(run.results, Status::ok, &Result::status) == 0) {
    assessment.doubt = "nothing was measured";
  }
  const auto loss = std::ranges::find_if(assessment.figures, &JudgedFigure::is_undecided_loss);
  if (loss != assessment.figures.end()) {
    assessment.doubt = loss->title() + " is low, and may be so by design,";
  }
  return assessment;
}

void require_every_card(Assessment& assessment) {
  std::set<const DeviceInfo*> judged;
  for (const JudgedFigure& figure : assessment.figures) {
    if (figure.range) judged.insert(figure.device);
  }
  for (const DeviceInfo* card : cards_of(*assessment.run)) {
    if (assessment.doubt.empty() && !judged.contains(card)) {
      assessment.doubt = "no figure of " + card->id + " could be judged";
    }
  }
  if (!assessment.run->complete) assessment.doubt = "the run was cut short";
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

}  // namespace gpubench::health
