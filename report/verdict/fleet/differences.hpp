#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "report/verdict/fleet/groups.hpp"
#include "report/verdict/fleet/hostlist.hpp"

namespace gpubench::fleet {

enum class Aspect : std::uint8_t { driver_speed, driver, link, warning, cases, unjudged, machine };
constexpr auto names_of(Aspect /*tag*/) {
  return std::array{"driver_speed", "driver", "link", "warning", "cases", "unjudged", "machine"};
}

/// What sets some nodes apart from their group, without making them bad.
struct Difference {
  Aspect aspect = Aspect::driver;
  std::string text;
  Hosts hosts;
};

/// The group must have been judged.
std::vector<Difference> find_differences(const Group& group);

}  // namespace gpubench::fleet
