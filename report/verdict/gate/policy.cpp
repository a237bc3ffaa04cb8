#include "report/verdict/gate/policy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/case_names.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/toml/keys.hpp"
#include "report/read/quantity.hpp"
#include "report/verdict/gate/small_copies.hpp"

namespace gpubench::gate {
namespace {

bool applies(const Rule& rule, const DeviceInfo& device, const Result& result) {
  const std::array names{device.id, device.backend, name_of(device.kind), device.name};
  return std::ranges::any_of(names,
                             [&](const auto& it) { return matches_glob(rule.device, it); }) &&
         std::ranges::all_of(split(rule.match, ' '), [&](const std::string& word) {
           return word.empty() || names_case(word, result);
         });
}

void check_floor(const Rule& rule, const Result& result, const std::string& where) {
  if (!rule.floor) return;
  if (rule.floor->second != result.unit) {
    throw UsageError{fmt::format("{} has a floor in {}, but matches {}, which is in {}.", where,
                                 name_of(rule.floor->second), describe(result),
                                 name_of(result.unit))};
  }
  if (result.better == Better::neither) {
    throw UsageError{fmt::format("{} has a floor, but matches {}, which only describes the device.",
                                 where, describe(result))};
  }
}

auto text_into(std::string& target) {
  return [&target](const toml::node& node) {
    target = trim(node.value_or(""));
    if (target.empty()) throw UsageError{"must be text in quotes, and not empty"};
  };
}

double tolerance_of(const toml::node& node) {
  const std::optional<double> share = parse_percentage(node.value_or(""));
  if (!share) throw UsageError{R"(must be a share below 100% in quotes, such as "2%")"};
  return *share;
}

std::pair<double, Unit> floor_of(const toml::node& node) {
  const std::string_view text = node.value_or("");
  const std::size_t digits = text.find_last_of("0123456789") + 1;
  const double number = parse_number(text.substr(0, digits)).value_or(0);
  const std::optional<imports::Scale> scale = imports::parse_unit(trim(text.substr(digits)));
  if (number <= 0 || !scale || digits == text.size()) {
    throw UsageError{R"(must be a figure with its unit, such as "50 GB/s")"};
  }
  return {number * scale->factor, scale->unit};
}

Rule read_rule(const toml::node& table) {
  Rule rule{.line = static_cast<int>(table.source().begin.line)};
  read_keys(table,
            {{"match", text_into(rule.match)},
             {"device", text_into(rule.device)},
             {"tolerance", [&](const toml::node& node) { rule.tolerance = tolerance_of(node); }},
             {"floor", [&](const toml::node& node) { rule.floor = floor_of(node); }},
             {"waive", text_into(rule.waiver)},
             {"waive_speed", text_into(rule.speed_waiver)}});
  if (rule.match.empty()) refuse_node(table, "the rule needs a match, such as \"transfer.*\"");
  if (!rule.tolerance && !rule.floor && rule.waiver.empty() && rule.speed_waiver.empty()) {
    refuse_node(table,
                "the rule needs a tolerance, a floor, or waive or waive_speed with a reason");
  }
  return rule;
}

}  // namespace

CasePolicy Policy::terms_for(const DeviceInfo& device, const Result& result) const {
  CasePolicy terms{.tolerance =
                       std::max(tolerance, is_small_copy(result) ? small_copy_tolerance : 0)};
  for (const Rule& rule : rules) {
    if (!applies(rule, device, result)) continue;
    terms.tolerance = rule.tolerance.value_or(terms.tolerance);
    if (rule.floor && rule.floor->second == result.unit) terms.floor = rule.floor->first;
    if (!rule.waiver.empty()) terms.waiver = rule.waiver;
    if (!rule.speed_waiver.empty()) terms.speed_waiver = rule.speed_waiver;
  }
  return terms;
}

void Policy::check_against(std::span<const Run> runs) const {
  for (const Rule& rule : rules) {
    const std::string where = fmt::format("{}, line {}: '{}'", name, rule.line, rule.match);
    bool matched = false;
    for (const Run& run : runs) {
      for (const Result& result : run.results) {
        if (!applies(rule, run.device(result.device), result)) continue;
        matched = true;
        check_floor(rule, result, where);
      }
    }
    if (!matched) {
      throw UsageError{fmt::format("{} matches no case{}. Correct the rule, or remove it.", where,
                                   rule.device == "*" ? "" : " on '" + rule.device + "'")};
    }
  }
}

Policy parse_policy(std::string_view text, const std::string& name) {
  Policy policy{.name = name};
  const auto read_rules = [&](const toml::node& node) {
    if (!node.is_array_of_tables()) throw UsageError{"must be written as [[rule]]"};
    for (const toml::node& table : *node.as_array()) policy.rules.push_back(read_rule(table));
  };
  read_toml(text, name, [&](const toml::table& document) {
    read_keys(document, {{"tolerance",
                          [&](const toml::node& node) { policy.tolerance = tolerance_of(node); }},
                         {"rule", read_rules}});
  });
  return policy;
}

}  // namespace gpubench::gate
