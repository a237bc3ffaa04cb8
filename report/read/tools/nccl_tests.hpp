#pragma once

#include <string>
#include <vector>

#include "report/read/collector.hpp"

namespace gpubench::imports {

struct NcclRank {
  std::string host;
  std::int64_t number = 0;  ///< Of the device, on its host.
  DeviceInfo device;
  std::int64_t rank = 0;
};

/// Its figures are those out of place.
struct NcclRow {
  std::int64_t bytes = 0;
  std::int64_t count = 0;
  std::string type;
  std::string reduction;  ///< Empty where there is none.
  bool has_root = false;
  double time = 0;  ///< In microseconds, and before 2019 in milliseconds.
  double algorithm_rate = 0;
  std::string bus_rate;
  bool is_wrong = false;
  bool has_in_place = false;
  bool checks_only_out_of_place = false;  ///< As all-to-all and send-receive do.
};

/// What one run of nccl-tests or rccl-tests printed.
struct NcclRun {
  bool is_rccl = false;
  std::string program;  ///< Such as "all_reduce". Empty where the log does not name it.
  std::vector<NcclRank> ranks;
  DeviceInfo setup;  ///< What all ranks have in common: NCCL's version and settings.
  std::vector<NcclRow> rows;
  bool has_wrong_values = false;  ///< By its summary.
  bool is_finished = false;
  std::string failure;      ///< The first line that reports one.
  std::string failed_host;  ///< Where that line names it.
  /// Several copies of the test printed into each other. Each size has the slowest of their rows.
  bool is_interleaved = false;

  bool is_empty() const { return ranks.empty() && rows.empty() && failure.empty(); }
};

/// Adds a result for each size, on rank 0's device in rank 0's machine. A run on several nodes has
/// their number as the parameter `nodes`, and their names, between commas, as the detail `hosts`. A
/// run that failed gets a headline with the status `error`, and one that stops before its first row
/// a headline that is `skipped`.
void collect_nccl_run(const NcclRun& run, Collector& collector);

}  // namespace gpubench::imports
