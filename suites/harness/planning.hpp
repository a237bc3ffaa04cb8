#pragma once

#include <map>
#include <string>
#include <vector>

#include "suites/harness/benchmark.hpp"

namespace gpubench {

/// What the profile and the command line say about which cases to run.
struct Coverage {
  Detail detail = Detail::normal;
  /// For a swept parameter, its largest value. A headline beyond that is still measured.
  std::map<std::string, std::int64_t> sweep_ends;
  /// Replacements for axes. A benchmark takes those values that its axis allows.
  std::map<std::string, Values> settings;
  /// Replacements for ladders, by benchmark.
  std::map<std::string, std::vector<Fields>> ladders;
};

/// A benchmark's cases for one device, not yet measured. Each setting has one headline. A setting
/// that does not apply has that alone, already skipped.
std::vector<Result> plan_cases(const Benchmark& entry, Scope scope, const Coverage& coverage);

bool allows(const Axis& axis, const Value& value);

}  // namespace gpubench
