#pragma once

#include "report/findings/norms.hpp"

/// The one judge of a run, whose verdict every command starts from.
/// docs/commands/health.md has the rules.
namespace gpubench::health {

struct Unjudged {
  std::string device;  ///< Empty for the machine as a whole.
  std::string what;    ///< "int8 GEMM".
  std::string reason;
  const Result* result = nullptr;  ///< Where it is one case.
};

/// It points into its run, which must outlive it.
struct Assessment : Verdict {
  const Run* run = nullptr;
  std::vector<findings::JudgedFigure> figures;  ///< In the order of the run's results.
  std::vector<Unjudged> unjudged;

  /// The figure of one of the run's results, with its healthy range. Null when it has no norm.
  const findings::JudgedFigure* figure_of(const Result& result) const;
};

/// Judges the figures and conditions by today's reference table, and holds the run to its
/// expectations. What was recorded with the run stands. It ignores stored findings.
Assessment assess(const Run& run);
Assessment assess(Run&& run) = delete;

/// For a machine that was not measured, which owes only each card's path to the host.
Verdict assess_topology(const Run& run);

/// For `--strict`: any figure that could not be judged is lacking evidence.
void require_every_figure(Assessment& assessment);

/// The id of the gap of cards that have no judged figure, which a comparison can make up for.
inline constexpr const char* card_not_judged = "card_not_judged";

/// The accelerators, each once though two drivers may see it.
std::vector<const DeviceInfo*> cards_of(const Run& run);

/// "8 x NVIDIA H100 80GB HBM3", or "no GPU, only a CPU".
std::string inventory_text(const Run& run);

}  // namespace gpubench::health
