#include "suites/shared/faults.hpp"

#include <fmt/core.h>

#include <fmt/ranges.h>
#include <vector>

#include "core/text.hpp"

namespace gpubench {

std::string bits_text(std::uint64_t difference) {
  std::vector<std::string> bits;
  for (int bit = 0; bit < 64; ++bit) {
    if ((difference >> bit & 1) != 0) bits.push_back(std::to_string(bit));
  }
  if (bits.size() > 8) return fmt::format("{} bits differ", bits.size());
  return bits.size() == 1 ? "bit " + bits.front() + " differs"
                          : "bits " + join(bits, ", ") + " differ";
}

std::string note_wrong_units(Trial& trial, const std::set<std::uint64_t>& units) {
  trial.note("wrong_units", fmt::format("{}", fmt::join(units, ",")));
  return fmt::format("multiprocessor{} {}", units.size() > 1 ? "s" : "", fmt::join(units, ", "));
}

void skip_untried(Trial& trial, const std::string& what, const std::string& fault) {
  // A burn-in goes on without the form.
  if (trial.result().is_untried()) trial.note("untried_failed", true);
  throw Skip{fmt::format("{} has not been tried on such a card, and failed: {}", what, fault)};
}

}  // namespace gpubench
