#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "suites/harness/trial.hpp"

/// How benchmarks word and record a wrong result.
namespace gpubench {

/// "bit 10 differs", "bits 0, 3 differ".
std::string bits_text(std::uint64_t difference);

/// Records which multiprocessors miscomputed, and gives "multiprocessors 4, 17".
std::string note_wrong_units(Trial& trial, const std::set<std::uint64_t>& units);

/// For a kernel that no card of its kind has run, when it fails in a way that does not single out a
/// part of the card. The fault may be gpubench's, so it must not condemn the card.
[[noreturn]] void skip_untried(Trial& trial, const std::string& what, const std::string& fault);

}  // namespace gpubench
