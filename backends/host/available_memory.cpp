#include "backends/host/available_memory.hpp"

#include <algorithm>

#include "core/system.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "os/memory.hpp"

namespace gpubench {
namespace {

constexpr double unlimited = 0x1p62;

struct CgroupLayout {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* reclaimable;  ///< A key of memory.stat.
};
constexpr CgroupLayout version_1{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                 "memory.usage_in_bytes", "total_inactive_file"};
constexpr CgroupLayout version_2{"sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"};

/// A limit anywhere above the group binds it too.
double room_in_cgroup(const std::filesystem::path& root, const CgroupLayout& layout,
                      std::filesystem::path group) {
  double room = unlimited;
  for (;; group = group.parent_path()) {
    const std::filesystem::path folder = root / layout.mount / group.relative_path();
    if (const auto limit = parse_number(read_system_file(folder / layout.limit))) {
      const std::string statistics = read_system_file(folder / "memory.stat");
      const double used =
          parse_number(read_system_file(folder / layout.usage)).value_or(0) -
          parse_number(value_of_key(statistics, layout.reclaimable, ' ')).value_or(0);
      room = std::min(room, *limit - used);
    }
    if (!group.has_relative_path()) return room;
  }
}

}  // namespace

std::size_t available_host_memory(const std::filesystem::path& root) {
  if (const std::optional<std::size_t> told = os::available_memory()) return *told;
  const std::string kibibytes =
      value_of_key(read_system_file(root / "proc/meminfo"), "MemAvailable", ':');
  double room = parse_number(split(kibibytes, ' ').front()).value_or(unlimited / KiB) * KiB;
  for (const std::string& line : split(read_system_file(root / "proc/self/cgroup"), '\n')) {
    const std::vector<std::string> parts = split(line, ':');
    if (parts.size() < 3) continue;
    if (parts[1].empty()) room = std::min(room, room_in_cgroup(root, version_2, parts[2]));
    if (parts[1] == "memory") room = std::min(room, room_in_cgroup(root, version_1, parts[2]));
  }
  return static_cast<std::size_t>(std::max(room, 0.0));
}

}  // namespace gpubench
