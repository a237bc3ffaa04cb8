#pragma once

#include <string>
#include <vector>

#include "report/verdict/gate/baseline.hpp"
#include "report/verdict/gate/policy.hpp"

namespace gpubench {

/// The baseline in a file, or all those in a folder.
class BaselineStore {
 public:
  /// Throws UsageError with the file and the cause.
  explicit BaselineStore(std::string path);

  const std::vector<std::string>& files() const { return files_; }

  /// One policy serves a whole folder, so a rule need match only one of its baselines.
  void check_policy(const gate::Policy& policy) const;

  /// Throws UsageError for a file that has only the user's own benchmarks.
  void require_runnable() const;

  /// The file's own, or the one of the folder that suits this machine, with its file. Throws
  /// UsageError when none does.
  std::pair<gate::Baseline, std::string> pick(const Host& host,
                                              const std::vector<DeviceInfo>& devices) const;

 private:
  std::string path_;
  bool is_folder_ = false;
  std::vector<std::string> files_;
  std::vector<gate::Baseline> baselines_;
};

}  // namespace gpubench
