#pragma once

#include <map>
#include <string>
#include <string_view>

#include <optional>
#include "core/device_info.hpp"

namespace gpubench::imports {

/// What a log says of how NCCL was set up: in the commands that were pasted with it, and in NCCL's
/// own messages.
class NcclEnvironment {
 public:
  /// Takes any line of the log.
  void read(std::string_view line);
  /// Adds what has been read since the last call, and whatever the shell still exports.
  void apply_to(DeviceInfo& device);

 private:
  void read_command(std::string_view line);
  void read_assignment(std::string_view program, std::string_view text);
  void read_message(std::string_view message);

  std::map<std::string, std::string> exported_;
  std::map<std::string, std::string> settings_;
  std::string version_;
  std::string network_;
  std::optional<bool> uses_gpudirect_;
  bool lacks_multicast_ = false;
};

}  // namespace gpubench::imports
