#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/result.hpp"

namespace gpubench::junit {

enum class State : std::uint8_t { passed, failed, skipped, undecided };

struct Test {
  std::string suite;
  std::string name;
  State state = State::passed;
  std::string message;
  std::string detail;
};

/// The XML that CI systems show as test results. Suites keep the order in which they first come.
/// Whatever the tests, a `fail` has a failure, and an `inconclusive` has an error for each gap.
std::string to_xml(const std::string& name, std::vector<Test> tests, const Verdict& verdict);

/// A test for each problem, for each headline, and for each other case that failed.
std::vector<Test> tests_of(const Run& run, const Verdict& verdict);

}  // namespace gpubench::junit
