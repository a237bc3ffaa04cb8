#pragma once

#include <string>
#include <variant>

#include "report/verdict/health/assessment.hpp"

namespace gpubench::health {

/// What the machine was sold as: one `--expect`.
struct Expectation {
  struct Cards {
    int count = 1;
    std::string name;
  };
  struct Nvlink {};
  struct Memory {
    std::int64_t bytes = 0;
  };
  std::string spec;  ///< As it was typed.
  std::variant<Cards, Link, Nvlink, Memory> wanted;
};

/// "8 x H100", "pcie=5x16", "nvlink" or "memory=80GB". Throws UsageError.
Expectation parse_expectation(const std::string& spec);

/// Adds a problem where the machine offers less, and a gap where its run does not say.
void check_expectation(const Expectation& expectation, Assessment& assessment);

}  // namespace gpubench::health
