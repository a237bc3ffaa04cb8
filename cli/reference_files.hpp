#pragma once

#include <set>
#include "cli/command.hpp"
#include "report/reference/card.hpp"

/// A user's own additions to the reference table.
namespace gpubench {

/// Adds the files that GPUBENCH_REFERENCE names, separated by colons. Throws UsageError.
void add_reference_files_of_environment();

/// `--reference FILE`, which adds one more.
Option reference_option();

/// Finds the user's rows that fit no device, as one with a mistyped name does.
class ReferenceRows {
 public:
  void note_devices(const std::vector<DeviceInfo>& devices);
  void warn_of_unused() const;

 private:
  std::set<const reference::Card*> used_;
};

}  // namespace gpubench
