#pragma once

#include <cstdint>
#include "core/verdict.hpp"

namespace gpubench {

enum class Exit : std::uint8_t {
  fine = 0,
  failed = 1,
  bad_usage = 2,
  nothing_measured = 3,
  inconclusive = 4,
  internal_error = 70,  ///< EX_SOFTWARE, which no script can take for a verdict.
  interrupted = 130,
  terminated = 143,
};

constexpr Exit exit_of(Outcome outcome) {
  if (outcome == Outcome::fail) return Exit::failed;
  return outcome == Outcome::pass ? Exit::fine : Exit::inconclusive;
}

}  // namespace gpubench
