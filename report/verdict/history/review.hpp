#pragma once

#include <deque>
#include <string>
#include <vector>

#include "report/verdict/history/change_points.hpp"
#include "report/verdict/history/series.hpp"

namespace gpubench::history {

struct Change {
  const Machine* machine = nullptr;
  const Series* series = nullptr;
  ChangeKind kind = ChangeKind::step;
  std::size_t run = 0;       ///< The first of the machine's that shows it.
  std::size_t last_run = 0;  ///< Of a drift, the last.
  double before = 0;         ///< In the unit of the case.
  double after = 0;
  std::vector<std::string> coincides;  ///< "driver 570.86 to 580.65".

  double change() const { return after / before - 1; }
  /// "worse", "better", or "changed" where neither more nor less is better.
  std::string effect() const;
};

/// A problem or a gap, over the runs in a row that have it.
struct Episode {
  const Machine* machine = nullptr;
  const Problem* problem = nullptr;  ///< As the last of them has it.
  Outcome outcome = Outcome::fail;
  std::size_t first_run = 0;
  std::size_t last_run = 0;

  bool lasts() const { return last_run + 1 == machine->runs.size(); }
};

/// It points into its index.
struct Review {
  std::vector<const IndexedRun*> runs;
  std::deque<Machine> machines;
  std::vector<Change> changes;     ///< By machine, and then in order of time.
  std::vector<Episode> episodes;   ///< In the same order.
  std::size_t judged_series = 0;   ///< Those with enough runs.
  std::vector<std::string> notes;  ///< What was left out or assumed.
};

/// A change of less than `tolerance` is not reported.
Review review_history(const RunIndex& index, double tolerance);

}  // namespace gpubench::history
