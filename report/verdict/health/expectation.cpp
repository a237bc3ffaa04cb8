#include "report/verdict/health/expectation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <concepts>
#include <map>
#include <regex>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/findings/limits.hpp"
#include "report/reference/table.hpp"

namespace gpubench::health {
namespace {

constexpr const char* ask_provider =
    "If the machine was sold as that, send this report to its provider.";

/// What a card has in place of what was expected. Empty when it has enough, and nothing when the
/// run does not say.
using Shortfall = std::optional<std::string>;

double best_rate(const Run& run, const DeviceInfo& card, reference::Metric metric) {
  double best = 0;
  for (const Result& result : run.results) {
    if (result.device != card.id || findings::metric_of(result) != metric) continue;
    best = std::max(best, result.value.value_or(0));
  }
  return best;
}

Shortfall shortfall_of(const Link& wanted, const DeviceInfo& card, const Run& run) {
  std::optional<Link> link = findings::host_link(card);
  if (!link) return std::nullopt;
  // A copy that is faster than the link shows that the link was read while it was saving power.
  const double trained = findings::pcie_limit(*link).value;
  if (best_rate(run, card, reference::Metric::h2d) > 1.05 * trained) {
    link = findings::capable_link(card).value_or(*link);
  }
  if (link->generation >= wanted.generation && link->width >= wanted.width) return "";
  return "a link of " + findings::pcie_limit(*link).basis;
}

/// Cards keep up to 3% of what they are sold with, and ECC may take a sixteenth. Since they are
/// sold in binary gigabytes, the decimal figure less 5% covers both.
Shortfall shortfall_of(const Expectation::Memory& wanted, const DeviceInfo& card,
                       const Run& /*run*/) {
  if (card.memory_bytes <= 0) return std::nullopt;
  if (card.memory_bytes >= wanted.bytes - wanted.bytes / 20) return "";
  return format_bytes(card.memory_bytes) + " of memory";
}

Shortfall shortfall_of(const Expectation::Nvlink& /*wanted*/, const DeviceInfo& card,
                       const Run& run) {
  if (const std::optional<int> up = card.conditions.nvlinks_up) {
    return *up > 0 ? "" : "no NVLink up";
  }
  const reference::Card* row = reference::table().card_of(card);
  const bool model_has_none =
      row != nullptr && row->nvlinks == 0 && row->fabric != reference::Fabric::bridge;
  // The driver's sensors answered, and counted no link.
  if (model_has_none || (card.backend == "cuda" && card.conditions.clock_mhz)) return "no NVLink";
  // No PCIe link of a card with NVLink is this fast.
  return best_rate(run, card, reference::Metric::peer) > 64 ? Shortfall{""} : std::nullopt;
}

void add_unexpected(Assessment& assessment, const std::string& spec, const std::string& found,
                    std::vector<std::string> devices = {}) {
  assessment.problems.push_back({.id = "unexpected",
                                 .seen = fmt::format("Expected {}, but found {}.", spec, found),
                                 .next_step = ask_provider,
                                 .devices = std::move(devices)});
}

void check_wanted(const Expectation::Cards& wanted, const std::string& spec,
                  Assessment& assessment) {
  std::vector<const DeviceInfo*> devices = cards_of(*assessment.run);
  if (devices.empty()) {
    for (const DeviceInfo& device : assessment.run->devices) devices.push_back(&device);
  }
  const auto count = std::ranges::count_if(devices, [&](const DeviceInfo* it) {
    // A slice has its card's name, and is not what was paid for unless it was asked for.
    return reference::answers_to(*it, wanted.name) &&
           (!it->slice || contains(lower_case(wanted.name), "mig"));
  });
  if (count < wanted.count) add_unexpected(assessment, spec, inventory_text(*assessment.run));
}

template <typename Wanted>
void check_wanted(const Wanted& wanted, const std::string& spec, Assessment& assessment) {
  const std::vector<const DeviceInfo*> cards = cards_of(*assessment.run);
  if (cards.empty()) add_unexpected(assessment, spec, inventory_text(*assessment.run));
  std::vector<std::string> unknown;
  std::map<std::string, std::vector<std::string>> short_cards;
  for (const DeviceInfo* card : cards) {
    const Shortfall shortfall = shortfall_of(wanted, *card, *assessment.run);
    if (!shortfall) {
      unknown.push_back(card->id);
    } else if (!shortfall->empty()) {
      short_cards[*shortfall].push_back(card->id);
    }
  }
  // A fault that is already named is the reason, and no second problem.
  const std::string fault = std::same_as<Wanted, Link>                  ? "degraded_link"
                            : std::same_as<Wanted, Expectation::Nvlink> ? "nvlink_down"
                                                                        : "";
  for (const auto& entry : short_cards) {
    const auto cause = std::ranges::find_if(assessment.problems, [&](const Problem& it) {
      return it.id == fault && it.devices == entry.second;
    });
    if (cause == assessment.problems.end()) {
      add_unexpected(assessment, spec, entry.first, entry.second);
    } else {
      cause->seen += fmt::format(" That is less than the expected {}.", spec);
    }
  }
  if (unknown.empty()) return;
  assessment.gaps.push_back({.id = "expectation_unchecked",
                             .seen = "--expect " + spec + " could not be checked",
                             .devices = unknown});
}

}  // namespace

Expectation parse_expectation(const std::string& spec) {
  const std::string text = lower_case(trim(replace_all(spec, "×", "x")));
  const std::string typed{trim(spec)};
  const auto refuse = [&](std::string_view form) {
    return UsageError{fmt::format("--expect {} must be {}.", excerpt(spec), form)};
  };
  if (text == "nvlink") return {typed, Expectation::Nvlink{}};
  const std::vector<std::string> sides = split(text, '=');
  if (sides.size() == 2 && sides[0] == "pcie") {
    const std::optional<Link> link = reference::parse_pcie(sides[1]);
    if (!link) throw refuse("a generation and a width, such as pcie=5x16");
    return {typed, *link};
  }
  if (sides.size() == 2 && sides[0] == "memory") {
    const std::optional<std::int64_t> bytes = parse_bytes(sides[1]);
    if (!bytes || parse_number(sides[1])) throw refuse("a size with its unit, such as memory=80GB");
    return {typed, Expectation::Memory{*bytes}};
  }
  // "8 x H100", "8 H100" and "H100 x 8". The numbers in "780 Ti" and "7900 XTX" are no counts.
  static const std::regex count_first{
      R"(([1-9]\d{0,2}(?= *[x*])|[1-9]\d? ) *[x*]? *(?! *x$)([^=]*[a-z0-9][^=]*))"};
  static const std::regex name_first{R"(([^=]*[a-z0-9][^=]*) [x*] *([1-9]\d{0,2}))"};
  std::smatch parts;
  if (text.size() <= 200 && std::regex_match(text, parts, count_first)) {
    return {typed, Expectation::Cards{std::stoi(parts[1]), parts[2]}};
  }
  if (text.size() <= 200 && std::regex_match(text, parts, name_first)) {
    return {typed, Expectation::Cards{std::stoi(parts[2]), parts[1]}};
  }
  throw refuse("a count and a name such as '8 x H100', or pcie=5x16, nvlink or memory=80GB");
}

void check_expectation(const Expectation& expectation, Assessment& assessment) {
  std::visit([&](const auto& wanted) { check_wanted(wanted, expectation.spec, assessment); },
             expectation.wanted);
}

}  // namespace gpubench::health
