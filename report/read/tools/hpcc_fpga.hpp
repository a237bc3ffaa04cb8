#pragma once

#include <string>
#include <vector>

#include "report/read/collector.hpp"

namespace gpubench::imports {

/// What one run of HPCC FPGA says, in its text or its JSON.
struct HpccRun {
  DeviceInfo device{.backend = "opencl", .name = unnamed_device};
  std::string bitstream;
  std::string data_type;
  std::int64_t element_bytes = 0;
  std::int64_t elements = 0;
  std::int64_t matrix_side = 0;
  std::int64_t ranks = 1;
  bool failed = false;
  /// As printed, in MB/s or GFLOP/s, by the `slug` of a STREAM function, or "gemm".
  std::vector<std::pair<std::string, std::string>> rates;
};

void collect_hpcc_run(HpccRun run, Collector& collector);

}  // namespace gpubench::imports
