#include "report/verdict/fleet/groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "core/lists.hpp"
#include "core/text.hpp"
#include "report/matching/model.hpp"

namespace gpubench::fleet {
namespace {

void count_drivers(Group& group) {
  std::map<std::string, std::size_t> cards;
  for (const Member& member : group.members) ++cards[member.card->driver];
  for (const auto& [version, count] : cards) group.drivers.push_back({version, count});
  std::ranges::stable_sort(group.drivers, std::greater{}, &Driver::cards);
  for (Member& member : group.members) {
    member.driver = std::ranges::find(group.drivers, member.card->driver, &Driver::version) -
                    group.drivers.begin();
  }
}

void gather_headlines(Group& group) {
  std::map<std::pair<std::size_t, std::string>, Headline> headlines;
  for (std::size_t member = 0; member < group.members.size(); ++member) {
    const Card& card = *group.members[member].card;
    for (const Measurement& figure : card.figures) {
      if (!figure.can_be_judged()) continue;
      const std::string source = figure.what->peer.empty() ? "" : card.id;
      Headline& headline = headlines[{figure.what->shared->order, source}];
      headline.what = figure.what->shared;
      headline.source = source;
      headline.readings.push_back({member, figure.what, figure.value});
    }
  }
  for (auto& entry : headlines) group.headlines.push_back(std::move(entry.second));
}

Group group_of(std::vector<Member> members) {
  const Card& card = *members[members.size() / 2].card;
  std::vector<std::string> facts{kind_text(card), card.backend};
  if (card.memory_bytes > 0) facts.push_back(format_bytes(card.memory_bytes));
  std::erase(facts, "");
  Group group{fmt::format("{} ({})", card.name, join(facts, ", ")), std::move(members)};
  count_drivers(group);
  gather_headlines(group);
  return group;
}

}  // namespace

std::vector<Group> group_cards(const Census& census) {
  std::vector<Member> members;
  std::vector<const DeviceInfo*> devices;
  for (const auto& [host, node] : census.nodes) {
    for (const Card& card : node->cards) {
      members.push_back({node, &card});
      devices.push_back(&card);
    }
  }
  const std::vector<std::size_t> numbers = number_models(devices);
  std::map<std::size_t, std::vector<Member>> models;
  for (std::size_t i = 0; i < members.size(); ++i) models[numbers[i]].push_back(members[i]);
  std::vector<Group> groups = map_to_vector(mapped_values(std::move(models)), group_of);
  std::ranges::stable_sort(groups, std::greater{},
                           [](const Group& it) { return it.members.size(); });
  return groups;
}

}  // namespace gpubench::fleet
