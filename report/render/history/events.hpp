#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/verdict/history/review.hpp"

/// A new driver moves hundreds of figures at once. These are the changes as people want them told.
namespace gpubench::history {

/// Changes of one machine, of one kind and with one effect. It is never empty.
struct ChangeGroup {
  std::vector<const Change*> changes;

  /// The one of median size.
  const Change& typical() const;
  /// "cuda:3", "all 8 cards".
  std::string cards_text() const;
  /// A step's date, or a drift's first and last.
  std::string dates_text() const;
};

/// A group for each case that changed at one time, on however many cards.
std::vector<ChangeGroup> group_by_case(std::span<const Change> changes);

/// All cases that stepped in the same run, or that drifted on the same cards. Key figures come
/// first, and then the largest changes.
using Event = std::vector<const ChangeGroup*>;
std::vector<Event> events_of(std::span<const ChangeGroup> groups);

struct LogEntry {
  const Machine* machine = nullptr;
  EnvironmentChange change;
  std::vector<const Card*> cards;  ///< None for the host itself.
};

/// What changed in a machine's environment, and which cards came and went, in order of time.
std::vector<LogEntry> environment_log(const Machine& machine);

std::string cards_text(const Machine& machine, std::span<const Card* const> cards);
bool is_key_figure(const Case& what);

}  // namespace gpubench::history
