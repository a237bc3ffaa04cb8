#pragma once

#include <set>
#include <vector>

#include "report/verdict/fleet/faults.hpp"

namespace gpubench::fleet {

/// One figure of one card, before and after.
struct Change {
  const Node* node = nullptr;
  const Card* card = nullptr;
  const Case* what = nullptr;
  double before = 0;
  double after = 0;
  bool certain = false;  ///< That both are of the very same card.

  double gain() const;
};

/// One case, on like cards that went from one driver to one other, or kept theirs. A node's changes
/// follow each other.
struct Series {
  std::string group;
  std::string old_driver;
  std::string new_driver;
  std::vector<Change> changes;
};

struct Changes {
  std::vector<Series> series;
  std::vector<Problem> losses;   ///< Cards and cases that are gone.
  std::size_t cards = 0;         ///< That were found again.
  std::size_t incomparable = 0;  ///< Figures whose size, method or profile changed.
};

/// `groups` are those of `after`.
Changes find_changes(const Census& before, const Census& after, const std::vector<Group>& groups);

}  // namespace gpubench::fleet
