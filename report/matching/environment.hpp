#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/result.hpp"

namespace gpubench {

/// Something about a device or its machine that may explain why two figures differ.
struct EnvironmentFact {
  enum class Kind : std::uint8_t {
    driver,
    library,  ///< One of several under the same title.
    setup,
    interference,  ///< Worth a word even where the other side does not know it.
  };
  Kind kind = Kind::setup;
  std::string name;   ///< As the gate reports it. Empty when it does not.
  std::string title;  ///< As `compare` does, likewise.
  std::string value;  ///< Empty when it is unknown.
};

std::vector<EnvironmentFact> device_facts(const DeviceInfo& device);
std::vector<EnvironmentFact> machine_facts(const Run& run);
/// The last of those.
std::vector<EnvironmentFact> topology_facts(const Topology& topology);

/// "580" and "580.65" are versions of "580.65.06", and "58" is not.
bool is_version_of(const std::string& expected, const std::string& driver);

}  // namespace gpubench
