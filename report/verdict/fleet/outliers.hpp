#pragma once

#include <vector>

#include "report/verdict/fleet/groups.hpp"

namespace gpubench::fleet {

/// A figure far worse than it should be.
struct Outlier {
  const Node* node = nullptr;
  const Card* card = nullptr;
  const Case* what = nullptr;
  double value = 0;
  double reference = 0;  ///< What like cards reach, or what this one did before.
  double gain = 0;

  double change() const;
};

/// Fills in the statistics of the group's headlines, and finds its slow cards.
std::vector<Outlier> judge_group(Group& group);

}  // namespace gpubench::fleet
