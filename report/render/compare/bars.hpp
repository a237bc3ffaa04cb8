#pragma once

#include <string>
#include <vector>

#include "report/render/document.hpp"

namespace gpubench::compare {

/// One figure of several machines. Each group has its own scale, which starts at zero.
struct BarGroup {
  struct Bar {
    std::string machine;
    double value = 0;  ///< Zero for a machine that has only the words.
    std::string words;
  };
  std::string title;
  std::vector<Bar> bars;
};

/// A machine has the same colour in every group. Only a group's first eight bars are drawn.
doc::Chart grouped_bars(std::string title, std::string caption,
                        const std::vector<BarGroup>& groups);

}  // namespace gpubench::compare
