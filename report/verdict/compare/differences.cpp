#include "report/verdict/compare/differences.hpp"

#include <map>
#include <set>

#include "core/lists.hpp"
#include "report/matching/environment.hpp"

namespace gpubench::compare {
namespace {

/// What is known, by its title. A device's libraries are listed together.
std::map<std::string, std::string> known_facts(const Run& run, const DeviceInfo& device) {
  std::map<std::string, std::string> known;
  for (const auto& facts : {device_facts(device), machine_facts(run)}) {
    for (const EnvironmentFact& fact : facts) {
      if (fact.title.empty() || fact.value.empty()) continue;
      std::string& text = known[fact.title];
      if (fact.kind == EnvironmentFact::Kind::library) {
        text += (text.empty() ? "" : ", ") + fact.name + " ";
      }
      text += fact.value;
    }
  }
  return known;
}

}  // namespace

std::vector<ComparedFact> compare_environments(const std::vector<Column>& columns) {
  std::map<std::string, ComparedFact> facts;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Column& column : columns) {
    // Cards that fold into one column can still differ, as when one sits in a narrow slot.
    std::set<std::pair<std::string, std::string>> known;
    for (const DeviceInfo* device : column.devices) {
      for (const auto& fact : known_facts(*column.run, *device)) known.insert(fact);
    }
    for (const auto& [title, value] : known) {
      auto& variants = facts.try_emplace(title, ComparedFact{title}).first->second.variants;
      const auto [place, is_new] = places.try_emplace({title, value}, variants.size());
      if (is_new) variants.push_back({value});
      variants[place->second].columns.push_back(column.label);
    }
  }
  std::vector<ComparedFact> all = mapped_values(std::move(facts));
  std::erase_if(all, [](const ComparedFact& it) {
    return !it.differs() && it.variants.front().columns.size() < 2;
  });
  return all;
}

}  // namespace gpubench::compare
