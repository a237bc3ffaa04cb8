#pragma once

#include <string>
#include <vector>

namespace gpubench {

/// A worker's whole environment, as NAME=VALUE, changed so that it loads the newer of two C++
/// runtimes: the one in the package, and the one that the system or LD_LIBRARY_PATH offers.
///
/// A process holds only one libstdc++, for our code and the driver's alike. An old node's is too
/// old for ours, and ours may be too old for a new node's driver. Outside a package, where there is
/// no choice, nothing changes.
std::vector<std::string> with_newer_runtime(const std::string& worker,
                                            std::vector<std::string> variables);

}  // namespace gpubench
