#include "report/verdict/health/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "report/findings/trace.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/reference/table.hpp"
#include "report/verdict/health/problems.hpp"
#include "suites/shared/endurance_run.hpp"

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
  for (const Result& result : assessment.run->results) {
    if (!result.headline || !cards.contains(result.device)) continue;
    if (assessment.figure_of(result) != nullptr) continue;
    std::string reason =
        reason_to_name(result, benchmarks.contains({result.device, result.benchmark}),
                       with_figures.contains(result.device));
    if (!reason.empty()) add({result.device, result.benchmark, std::move(reason), &result});
  }
}

/// Cards with the same gap share an entry.
void add_gap(Assessment& assessment, const std::string& id, const std::string& seen,
             const std::string& device) {
  auto same = std::ranges::find(assessment.gaps, seen, &Problem::seen);
  if (same == assessment.gaps.end()) same = assessment.gaps.insert(same, {.id = id, .seen = seen});
  append_unique(same->devices, device);
}

/// A copy between two cards counts for both, and a collective for all its ranks.
bool counts_for(const JudgedFigure& figure, const DeviceInfo& card, std::size_t place) {
  const Result& result = *figure.result;
  if (is_collective(result)) {
    return result.method == 0 || result.params.number(param::ranks) > static_cast<double>(place);
  }
  return figure.device == &card || result.params.text(param::peer) == card.id ||
         (figure.device->backend != card.backend && same_card(*figure.device, card));
}

void require_every_card(Assessment& assessment) {
  const std::vector<const DeviceInfo*> cards = cards_of(*assessment.run);
  for (std::size_t place = 0; place < cards.size(); ++place) {
    const DeviceInfo& card = *cards[place];
    const auto is_its_own = [&](const JudgedFigure& it) {
      return it.range && counts_for(it, card, place);
    };
    if (std::ranges::none_of(assessment.figures, is_its_own)) {
      add_gap(assessment, card_not_judged, "no figure could be judged", card.id);
    }
    if (const std::string less = reference::shortfall_from_model(card); !less.empty()) {
      add_gap(assessment, "cut_down_card", "a card has only " + less + ", and is no MIG slice",
              card.id);
    }
  }
}

void require_most_cases(Assessment& assessment) {
  struct Tally {
    std::size_t cases = 0;
    std::size_t skipped = 0;
    std::size_t key_cases = 0;  ///< Of the card alone: its memory and its arithmetic.
    std::size_t key_cases_skipped = 0;
  };
  std::map<std::string_view, Tally> by_device;
  for (const Result& result : assessment.run->results) {
    Tally& tally = by_device[result.device];
    ++tally.cases;
    const std::size_t skipped = result.status == Status::skipped ? 1 : 0;
    tally.skipped += skipped;
    if (suite_of(result.benchmark) == "transfer" || is_collective(result) || !result.headline ||
        !findings::metric_of(result)) {
      continue;
    }
    ++tally.key_cases;
    tally.key_cases_skipped += skipped;
  }
  for (const DeviceInfo* card : cards_of(*assessment.run)) {
    const Tally& tally = by_device[card->id];
    if (2 * tally.skipped > tally.cases) {
      add_gap(assessment, "mostly_skipped", "more than half of the cases were skipped", card->id);
    } else if (tally.key_cases > 1 && tally.key_cases_skipped == tally.key_cases) {
      add_gap(assessment, "mostly_skipped", "every case of memory and arithmetic was skipped",
              card->id);
    }
  }
}

/// A burn-in owes its whole time, and most of the card's memory unless `--set bytes` asked for
/// less.
void require_whole_burn(Assessment& assessment, const DeviceInfo& device, const Result& burn) {
  if (burn.status == Status::skipped) {
    add_gap(assessment, "burn_skipped", "the burn-in was skipped: " + burn.reason, burn.device);
    return;
  }
  const auto seconds = findings::column_of(burn, "seconds");
  const double owed = burn.params.number(param::seconds).value_or(0);
  // Its last window may not have been saved.
  if (!seconds.empty() && seconds.back() + std::max(5.0, window_seconds(owed)) < 0.95 * owed &&
      assessment.run->complete) {
    add_gap(assessment, "burn_cut_short", "the burn-in ended before its " + format_duration(owed),
            burn.device);
  }
  const std::optional<double> bytes = burn.details.number("memory_bytes");
  if (!bytes || device.shares_host_memory || burn.params.find(param::bytes) != nullptr) return;
  if (*bytes < 0.5 * static_cast<double>(device.memory_bytes) ||
      burn.details.number("memory_share").value_or(1) < 0.5) {
    add_gap(assessment, "memory_untested", "the burn-in tested under half of the memory",
            burn.device);
  }
}

}  // namespace

void account_for_evidence(Assessment& assessment) {
  const Run& run = *assessment.run;
  list_unjudged(assessment);

  if (!run.complete) {
    assessment.gaps.push_back({.id = "incomplete", .seen = "the run was cut short"});
  }
  for (const JudgedFigure& figure : assessment.figures) {
    if (figure.is_undecided_loss) {
      add_gap(assessment, "undecided_loss", figure.title() + " is low, and may be no fault",
              figure.device->id);
    }
    if (figure.range && !figure.is_low()) {
      assessment.could_see(1 - figure.range->low / figure.value());
    }
  }
  require_every_card(assessment);
  require_most_cases(assessment);
  for (const Result& result : run.results) {
    if (result.benchmark == bench::stress_burn) {
      require_whole_burn(assessment, run.device(result.device), result);
    }
  }
  if (assessment.gaps.empty() && run.recorded.gaps.empty() &&
      std::ranges::count(run.results, Status::ok, &Result::status) == 0) {
    assessment.gaps.push_back({.id = "nothing_measured", .seen = "nothing was measured"});
  }
}

}  // namespace gpubench::health
