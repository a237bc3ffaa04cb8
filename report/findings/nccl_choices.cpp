#include "report/findings/nccl_choices.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"
#include "core/units.hpp"

namespace gpubench::findings {
namespace {

/// Empty when it is not set.
std::string nccl_setting(const DeviceInfo& device, const std::string& name) {
  if (!device.collective_library) return "";
  const auto found = device.collective_library->settings.find(name);
  return found == device.collective_library->settings.end() ? "" : std::string{trim(found->second)};
}

/// Whether NCCL_ALGO's or NCCL_PROTO's value lets all-reduce use `choice`. The value is a list, or
/// "^" and the list of what to leave out. Since 2.24, ";allreduce:LIST" overrides it for
/// all-reduce.
bool permits(const std::string& value, const std::string& choice) {
  std::string list;
  for (const std::string& entry : split(lower_case(value), ';')) {
    const std::vector<std::string> sides = split(entry, ':');
    if (!entry.empty() && (sides.size() == 1 || sides.front() == "allreduce")) list = sides.back();
  }
  if (list.empty()) return true;
  const bool excludes = list.starts_with('^');
  return (std::ranges::count(split(list.substr(excludes ? 1 : 0), ','), choice) > 0) != excludes;
}

bool predates_nvls(const std::string& version) {
  const std::vector<std::string> parts = split(version, '.');
  return parts.size() >= 2 && parts[0] == "2" && parse_number(parts[1]).value_or(17) < 17;
}

}  // namespace

AllReduceChoice all_reduce_choice(const DeviceInfo& device) {
  using enum AllReduceAlgorithm;
  const std::string algorithms = nccl_setting(device, "NCCL_ALGO");
  const std::string protocols = nccl_setting(device, "NCCL_PROTO");
  const std::string version = device.collective_library ? device.collective_library->version : "";
  const auto asked = [](const char* name, const std::string& value) {
    return std::string{name} + "=" + printable(value) + " was asked for";
  };

  // NVLS has only the simple protocol, and LL sends as many flags as data.
  if (!permits(protocols, "simple")) {
    return {permits(protocols, "ll128") ? ring : tree, asked("NCCL_PROTO", protocols)};
  }
  const AllReduceAlgorithm otherwise = permits(algorithms, "ring") ? ring : tree;
  if (!permits(algorithms, "nvls")) return {otherwise, asked("NCCL_ALGO", algorithms)};
  if (nccl_setting(device, "NCCL_NVLS_ENABLE") == "0") {
    return {otherwise, "NCCL_NVLS_ENABLE=0 turns NVLS off"};
  }
  if (predates_nvls(version)) return {otherwise, "NCCL " + printable(version) + " has no NVLS"};
  if (device.lacks_multicast) {
    return {otherwise, "the driver offers no multicast, which NVLS needs"};
  }
  return {};
}

std::string setting_against_peer_access(const DeviceInfo& device) {
  const std::string disabled = nccl_setting(device, "NCCL_P2P_DISABLE");
  const std::string level = nccl_setting(device, "NCCL_P2P_LEVEL");
  if (disabled == "1") return "NCCL_P2P_DISABLE=1";
  return lower_case(level) == "loc" || level == "0" ? "NCCL_P2P_LEVEL=" + level : "";
}

}  // namespace gpubench::findings
