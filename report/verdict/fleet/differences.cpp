#include "report/verdict/fleet/differences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "report/verdict/fleet/robust.hpp"

namespace gpubench::fleet {
namespace {

Hosts hosts_on(const Group& group, std::size_t driver) {
  Hosts hosts;
  for (const Member& member : group.members) {
    if (member.driver == driver) hosts.insert(member.node->host);
  }
  return hosts;
}

void compare_speed(const Group& group, std::size_t driver, std::vector<Difference>& found) {
  std::size_t slower = 0;
  std::size_t faster = 0;
  std::string widest;
  double widest_change = 0;
  for (const Headline& headline : group.headlines) {
    const std::optional<Headline::OnDriver>& seen = headline.drivers[driver];
    if (!seen || !(seen->slower || seen->faster)) continue;
    ++(seen->slower ? slower : faster);
    if (std::abs(seen->change.value_or(0)) <= std::abs(widest_change)) continue;
    widest_change = seen->change.value_or(0);
    widest = case_text(*headline.what);
  }
  if (slower + faster == 0) return;
  found.push_back(
      {Aspect::driver_speed,
       fmt::format("Compared with driver {}, {} is slower in {} and faster in {}, with {} in {}",
                   group.drivers[0].version, group.drivers[driver].version,
                   counted(slower, "headline"), faster, format_change(widest_change), widest),
       hosts_on(group, driver)});
}

/// A difference for each value but the commonest.
void add_unusual(const std::map<std::string, Hosts>& by_value, Aspect aspect,
                 const std::string& subject, std::vector<Difference>& found) {
  const auto usual =
      std::ranges::max_element(by_value, {}, [](const auto& it) { return it.second.size(); });
  for (const auto& [value, hosts] : by_value) {
    if (value == usual->first) continue;
    found.push_back(
        {aspect, fmt::format("{} {}, where most have {}", subject, value, usual->first), hosts});
  }
}

void compare_links(const Group& group, std::vector<Difference>& found) {
  std::map<std::string, Hosts> links;
  for (const Member& member : group.members) {
    if (!member.card->link.empty()) links[member.card->link].insert(member.node->host);
  }
  add_unusual(links, Aspect::link, "The link is", found);
}

void compare_topologies(const Group& group, std::vector<Difference>& found) {
  for (const EnvironmentFact& kind : topology_facts({})) {
    std::map<std::string, Hosts> by_value;
    for (const Member& member : group.members) {
      for (const EnvironmentFact& fact : member.node->machine) {
        if (fact.name == kind.name && !fact.value.empty()) {
          by_value[fact.value].insert(member.node->host);
        }
      }
    }
    add_unusual(by_value, Aspect::machine, kind.name + ":", found);
  }
}

void gather_warnings(const Group& group, std::vector<Difference>& found) {
  std::map<std::string, Hosts> warned;
  for (const Member& member : group.members) {
    for (const std::string& id : member.card->warnings) warned[id].insert(member.node->host);
  }
  for (const auto& [id, hosts] : warned) {
    found.push_back({Aspect::warning,
                     fmt::format("The warning {}, which 'gpubench report' explains", id), hosts});
  }
}

void compare_coverage(const Group& group, std::vector<Difference>& found) {
  std::size_t common = 0;
  std::vector<std::size_t> measured(group.members.size());
  for (const Headline& headline : group.headlines) {
    if (2 * headline.readings.size() <= group.members.size()) continue;
    ++common;
    for (const Headline::Reading& reading : headline.readings) ++measured[reading.member];
  }
  Difference partial{
      Aspect::cases,
      "Some headlines that most cards have were skipped, or measured in another way"};
  Difference unjudged{Aspect::unjudged, fmt::format("Not set against its peers, since that needs "
                                                    "{} identical cards with the same profile and "
                                                    "sizes",
                                                    least_to_judge)};
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const Member& member = group.members[i];
    if (!member.node->complete || !member.node->verdict.problems.empty()) continue;
    if (!member.judged) {
      unjudged.hosts.insert(member.node->host);
    } else if (measured[i] < common) {
      partial.hosts.insert(member.node->host);
    }
  }
  if (!partial.hosts.empty()) found.push_back(std::move(partial));
  if (!unjudged.hosts.empty()) found.push_back(std::move(unjudged));
}

}  // namespace

std::vector<Difference> find_differences(const Group& group) {
  std::vector<Difference> found;
  for (std::size_t driver = 1; driver < group.drivers.size(); ++driver) {
    found.push_back(
        {Aspect::driver,
         fmt::format("Driver {}, not {}", group.drivers[driver].version, group.drivers[0].version),
         hosts_on(group, driver)});
    compare_speed(group, driver, found);
  }
  compare_links(group, found);
  compare_topologies(group, found);
  gather_warnings(group, found);
  compare_coverage(group, found);
  return found;
}

}  // namespace gpubench::fleet
