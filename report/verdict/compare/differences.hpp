#pragma once

#include <string>
#include <vector>

#include "report/verdict/compare/grid.hpp"

namespace gpubench::compare {

/// Something about the set-up that is known for at least two columns.
struct ComparedFact {
  struct Variant {
    std::string value;
    std::vector<std::string> columns;
  };
  std::string name;
  std::vector<Variant> variants;

  bool differs() const { return variants.size() > 1; }
};

/// Driver, link, clocks and whatever else may explain a ratio.
std::vector<ComparedFact> compare_environments(const std::vector<Column>& columns);

}  // namespace gpubench::compare
