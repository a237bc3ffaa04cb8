#pragma once

#include <optional>
#include <stdexcept>

#include "cli/exit.hpp"

namespace gpubench {

/// From now on SIGINT, SIGTERM and SIGHUP are noted instead of ending the program.
void catch_interruptions();

/// The exit code for the signal that came, once one has.
std::optional<Exit> interruption();

/// Returns early when one comes.
void wait_for_interruption(double seconds);

/// An interruption before there was anything to save.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error{"interrupted before anything was measured."} {}
};

}  // namespace gpubench
