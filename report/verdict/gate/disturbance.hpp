#pragma once

#include <cstddef>
#include <vector>

/// Finding what another job slowed among a baseline's runs. One figure of five that is 45% slow
/// makes a spread of 27%, and no later loss could be told from that.
///
/// Taking away a healthy figure makes the spread too small, and so raises false alarms. Hence only
/// a large loss is ever set aside, and only when the other figures and their rounds rule out
/// chance.
namespace gpubench::gate {

/// One case, with an entry for each run.
struct CaseRuns {
  std::vector<double> scores;
  std::vector<double> round_variances;
};

struct Disturbance {
  std::size_t slow_cases = 0;  ///< Those in which the run is far behind the median run.
  double worst_loss = 0;       ///< As a logarithm.
  bool is_certain = false;     ///< They are too many for chance.
};

/// For each run. `cases` must not be empty.
std::vector<Disturbance> find_disturbed_runs(const std::vector<CaseRuns>& cases);

/// The runs, no more than `most`, whose figures of this one case are outliers on the slow side.
/// `cases` is how many are tested in this way.
std::vector<std::size_t> find_disturbed_figures(const CaseRuns& runs, std::size_t most,
                                                std::size_t cases);

}  // namespace gpubench::gate
