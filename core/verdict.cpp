#include "core/verdict.hpp"

#include "core/text.hpp"

namespace gpubench {

std::string Problem::description() const {
  const std::string known = cause.empty() ? seen : seen + " " + cause;
  return symptoms.empty() ? known : known + " Also, " + join(symptoms, "; and ") + ".";
}

std::string Problem::text() const {
  return next_step.empty() ? description() : description() + " " + next_step;
}

Outcome Verdict::outcome() const {
  if (!problems.empty()) return Outcome::fail;
  return gaps.empty() ? Outcome::pass : Outcome::inconclusive;
}

void Verdict::could_see(std::optional<double> loss) {
  if (loss && (!smallest_loss || loss < smallest_loss)) smallest_loss = loss;
}

void Verdict::hold_to(Outcome saved) {
  if (saved <= outcome()) return;
  if (saved == Outcome::fail) {
    problems.push_back({.id = "saved_verdict", .seen = "The run had failed when it was saved."});
  } else {
    gaps.push_back({.id = "saved_verdict", .seen = "the run was inconclusive when it was saved"});
  }
}

}  // namespace gpubench
