#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.hpp"

namespace gpubench::gate {

/// What a policy asks of one case.
struct CasePolicy {
  double tolerance = 0;
  std::optional<double> floor;  ///< The worst figure allowed, in the case's unit.
  std::string waiver;           ///< Why the case may not fail the gate. Empty when it may.
  std::string speed_waiver;     ///< The same, for its speed alone.
};

struct Rule {
  int line = 0;
  std::string match;         ///< Words that must all name the case.
  std::string device = "*";  ///< For its id, back end, kind or name.
  std::optional<double> tolerance;
  std::optional<std::pair<double, Unit>> floor;
  std::string waiver;
  std::string speed_waiver;
};

struct Policy {
  std::string name;
  double tolerance = 0.02;
  std::vector<Rule> rules;  ///< A later one overrides an earlier one.
  std::vector<std::string> expected_drivers;

  CasePolicy terms_for(const DeviceInfo& device, const Result& result) const;

  /// Throws UsageError for a rule that matches no case of any of these runs, or whose floor does
  /// not suit a case that it matches.
  void check_against(std::span<const Run> runs) const;
};

/// Throws UsageError with the file, the line and the cause.
Policy parse_policy(std::string_view text, const std::string& name);

}  // namespace gpubench::gate
