#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <optional>
#include "core/result.hpp"
#include "report/findings/norms.hpp"
#include "report/verdict/fleet/hostlist.hpp"

namespace gpubench::fleet {

/// One run of one collective across nodes. They are usually two, and are called a pair even when
/// they are more.
struct PairLog {
  Hosts hosts;
  std::string file;
  std::string collective;                ///< "all_reduce". Empty when the log holds no run at all.
  std::string setting;                   ///< The same only where rates may be compared.
  std::map<std::int64_t, double> rates;  ///< Bus bandwidth in GB/s, by size.
  std::string failure;

  std::optional<findings::HealthyRange> range;  ///< By the NICs, at the largest size.
  std::optional<int> rail;  ///< Of a copy over one rail, which has no collective.
  std::string route;        ///< Of that: "from node01 to node02".
  /// A collective that `network` ran over all its nodes. It is no evidence on any one of them.
  bool spans_all = false;

  /// "in all_reduce", or "on rail 3 from node01 to node02".
  std::string where() const;
};

/// Removes the results that span several nodes from the run, and gives them.
std::vector<PairLog> take_pair_logs(Run& run, const std::string& file);

/// A test that never started leaves a log that names no node. This finds them in the file's name,
/// such as node03_node17.log.
class HostFinder {
 public:
  explicit HostFinder(const Hosts& known);

  /// The words of the file's stem that differ from a known node's name only in their numbers.
  Hosts hosts_in(const std::string& file) const;

 private:
  Hosts patterns_;
};

}  // namespace gpubench::fleet
