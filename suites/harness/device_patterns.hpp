#pragma once

#include "backends/device.hpp"
#include "suites/harness/content.hpp"

namespace gpubench {

/// The host's half of kernels/portable/patterns.cl. A region starts on a word, and bytes beyond its
/// last whole word are left to the caller.
class DevicePatterns {
 public:
  /// Throws Skip when the device cannot run the kernels.
  explicit DevicePatterns(Device& device);

  void fill(const Region& region, const WordRule& rule);
  /// True only when the checking kernel ran in full, and found every word right.
  bool holds(const Region& region, const WordRule& rule);

 private:
  const Buffer& table_of(const WordRule& rule);

  Device& device_;
  const Kernel& fill_;
  const Kernel& check_;
  Buffer tally_;
  Buffer table_;
  std::vector<std::uint32_t> uploaded_table_;
  std::uint32_t checks_ = 0;
};

/// One that fills the device, for a kernel that writes or checks so many words.
Grid checking_grid(Device& device, const Kernel& kernel, std::size_t words);

}  // namespace gpubench
