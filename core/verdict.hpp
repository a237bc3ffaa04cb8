#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace gpubench {

/// From the best to the worst.
enum class Outcome : std::uint8_t { pass, inconclusive, fail };
constexpr auto names_of(Outcome /*tag*/) { return std::array{"pass", "inconclusive", "fail"}; }

/// Something that is wrong, or lacking, or worth a note: one cause, with all that follows from it.
struct Problem {
  std::string id;
  std::string seen;
  std::string cause;  ///< Where the doctor knows it.
  std::string next_step;
  std::vector<std::string> devices;   ///< All that show it. None for the machine as a whole.
  std::vector<std::string> symptoms;  ///< Clauses: "host to card reaches 27.6 GB/s, where ...".
  /// The device and the id of each finding that it is made of.
  std::set<std::pair<std::string, std::string>> findings;
  std::string host;  ///< In a verdict on several machines.
  std::string file;

  /// Empty unless one card is to blame.
  std::string device() const { return devices.size() == 1 ? devices.front() : ""; }
  /// What was seen, its cause and its symptoms.
  std::string description() const;
  /// The description, and the next step.
  std::string text() const;

  bool operator==(const Problem&) const = default;
};

/// What every command that judges arrives at. Its formats and its exit code all follow from this.
struct Verdict {
  std::vector<Problem> problems;
  /// Evidence that was owed, and is lacking. Each `seen` is a clause: "the run was cut short".
  std::vector<Problem> gaps;
  std::vector<Problem> notes;  ///< Worth knowing, but no reason to fail.
  /// The smallest share of its speed that a figure could have lost, and been called too slow.
  std::optional<double> smallest_loss;

  Outcome outcome() const;
  /// Takes in the smallest loss that one more part of the evidence could have shown.
  void could_see(std::optional<double> loss);
  /// For a file that states an outcome, and not all of its reasons.
  void hold_to(Outcome saved);
  bool operator==(const Verdict&) const = default;
};

}  // namespace gpubench
