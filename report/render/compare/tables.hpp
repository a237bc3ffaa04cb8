#pragma once

#include <string>
#include <vector>

#include "report/render/compare/layout.hpp"
#include "report/render/compare/remarks.hpp"
#include "report/verdict/compare/words.hpp"

namespace gpubench::compare {

/// The key figures, and for devices the suites' means. `brief` leaves out the intervals.
Panel summary_panel(const Grid& grid, const std::vector<SuiteMeans>& suites, bool brief,
                    GapNotes& notes);
/// Every case that was measured.
Panel cases_panel(const Grid& grid, GapNotes& notes);

}  // namespace gpubench::compare
