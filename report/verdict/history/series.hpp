#pragma once

#include <deque>
#include <string>
#include <vector>

#include "report/verdict/run_index.hpp"

/// One machine's runs, rearranged into a series for each case of each card. Everything here points
/// into the index.
namespace gpubench::history {

/// Figures of different cases are never set against each other, which is why a change of method is
/// no step.
using Case = IndexedCase;

struct EnvironmentChange {
  std::size_t run = 0;
  std::string what;  ///< "driver", "library cublaslt", "kernel", "link".
  std::string before;
  std::string after;
  bool is_reading = false;  ///< Of a sensor, which may differ from each run to the next.

  /// "driver 570.86 to 580.65".
  std::string text() const { return what + " " + before + " to " + after; }
};

/// A card, under whatever ids it had.
struct Card {
  const DeviceInfo* latest = nullptr;
  std::size_t first_run = 0;
  std::size_t last_run = 0;
  std::vector<EnvironmentChange> environment;  ///< In order of time.
};

struct Series {
  const Case* what = nullptr;
  const Card* card = nullptr;
  const Card* peer = nullptr;
  std::vector<std::size_t> runs;  ///< Places in the machine's, in order.
  std::vector<double> values;

  /// With the peer, under its latest id.
  Fields params() const;
};

struct Machine {
  std::string host;
  std::vector<const IndexedRun*> runs;  ///< In order of time.
  std::deque<Card> cards;
  std::vector<Series> series;
  std::vector<EnvironmentChange> environment;  ///< Of the host.
};

/// Of a run that was saved twice, as JSON and as CSV, one is kept.
std::deque<Machine> follow_machines(const RunIndex& index);

}  // namespace gpubench::history
