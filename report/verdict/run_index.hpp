#pragma once

#include <deque>
#include <map>

#include "core/result.hpp"
#include "core/timestamp.hpp"
#include "report/matching/environment.hpp"
#include "report/read/loader.hpp"

/// Many runs, each judged and then cut down to the little that comparing them takes.
namespace gpubench {

/// What was measured. All cards that measured it in the same way share one.
struct IndexedCase {
  std::string benchmark;
  Fields params;     ///< Without the peer.
  std::string peer;  ///< The id of the device that it copies to.
  Unit unit = Unit::count;
  Better better = Better::neither;
  std::string basis;  ///< The profile and method, or the other tool that it comes from.
  std::string topic;  ///< Stays the same when the size or the basis changes.
  std::string key;    ///< The same only where figures may be compared. It leaves out the peer.
  int method = 0;
  std::size_t order = 0;
  /// What like cards have in common with it. It is another case only where a NUMA node's number has
  /// become local or remote.
  const IndexedCase* shared = nullptr;
  /// What one card's runs have in common with it, whatever their profile and their peer's id.
  const IndexedCase* over_time = nullptr;

  Fields params_with_peer() const;
};

/// "transfer.h2d (pinned, copy, 256 MiB)".
std::string case_text(const IndexedCase& what, bool with_peer = true);

/// A headline, or any case that failed.
struct IndexedFigure {
  const IndexedCase* what = nullptr;
  double value = 0;
  Status status = Status::ok;

  bool can_be_judged() const { return status == Status::ok && what->better != Better::neither; }
};

struct IndexedCard : DeviceInfo {
  std::string link;
  std::vector<IndexedFigure> figures;
  std::vector<std::string> warnings;  ///< The ids of such findings, where they are no problems.
};

enum class DatedBy : std::uint8_t { run, file_name, modification };

struct IndexedRun {
  std::string host;
  std::string file;
  std::string time;  ///< As the run states it, if it does.
  Instant instant;
  DatedBy dated_by = DatedBy::run;
  std::string cpu;
  std::vector<EnvironmentFact> machine;
  bool complete = true;
  bool parallel = false;
  bool is_own = false;  ///< gpubench measured it, and not another tool.
  bool skips_key_case = false;
  std::vector<IndexedCard> cards;
  Verdict verdict;

  std::vector<DeviceInfo> devices() const { return {cards.begin(), cards.end()}; }
};

class RunIndex {
 public:
  RunIndex() = default;
  // Figures point into it, and so it has no copies. Moving a deque allocates.
  RunIndex(RunIndex&&) = default;  // NOLINT(performance-noexcept-move-constructor)
  RunIndex& operator=(RunIndex&&) = default;

  IndexedRun& add(Run run, const std::string& file);

  std::deque<IndexedRun> runs;
  LeftOut left_out;

 private:
  IndexedCard card_of(const Run& run, const DeviceInfo& device);
  const IndexedCase& case_of(const Run& run, const DeviceInfo& device, const Result& result);
  IndexedCase& case_with(const Result& result, const Fields& params, std::string basis);

  std::map<std::string, IndexedCase> cases_;
};

}  // namespace gpubench
