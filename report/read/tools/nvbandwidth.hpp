#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/read/collector.hpp"
#include "report/read/matrix.hpp"

namespace gpubench::imports {

struct NvbandwidthCard {
  std::string host;         ///< Under MPI, the cards of one run are in several machines.
  std::int64_t number = 0;  ///< On its host.
  std::string title;        ///< "NAME" or "NAME (PCI)".
};

struct NvbandwidthTest {
  std::string name;
  Matrix matrix;  ///< Its first. Any others repeat it for the opposite copy, or add the two.
  Status status = Status::ok;  ///< Of a test that has no matrix.
  std::string reason;
};

/// One run of nvbandwidth, whose text and JSON both list devices and then matrices.
struct NvbandwidthRun {
  std::string version;
  std::string driver;
  std::map<std::int64_t, NvbandwidthCard> cards;  ///< By their numbers in the matrices.
  std::vector<NvbandwidthTest> tests;
};

/// Each host is a machine, unless a multi-node test joins them. Then a device's id starts with its
/// host: "node1/cuda:0".
void collect_nvbandwidth(const NvbandwidthRun& run, Collector& collector);

}  // namespace gpubench::imports
