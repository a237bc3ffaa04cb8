#include "report/verdict/compare/cases.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench::compare {
namespace {

/// The catalogue's, and the one that only a comparison has.
const std::vector<std::vector<KeyFigure>>& compared_key_figures() {
  static const auto all = [] {
    std::vector<std::vector<KeyFigure>> groups = key_figures();
    groups.insert(groups.begin() + 1,
                  {{.title = "Memory capacity", .benchmark = std::string{memory_capacity}}});
    return groups;
  }();
  return all;
}

bool is_candidate(const Case& it, const KeyFigure& candidate) {
  return it.benchmark == candidate.benchmark && it.setting == candidate.setting;
}

/// The first member that anyone has, and later ones while some column cannot be set against
/// another.
void choose_from(const std::vector<KeyFigure>& group, std::vector<Case>& cases) {
  std::vector<bool> served;
  for (const KeyFigure& candidate : group) {
    const auto found =
        std::ranges::find_if(cases, [&](const Case& it) { return is_candidate(it, candidate); });
    if (found == cases.end()) continue;
    const auto takes_part = [](const Entry& entry) { return entry.figure || entry.failed(); };
    const bool is_shared = std::ranges::count_if(found->entries, takes_part) > 1;
    const bool is_first = served.empty();
    served.resize(found->entries.size());
    for (std::size_t i = 0; i < served.size(); ++i) {
      if (served[i] || !takes_part(found->entries[i])) continue;
      if (is_shared || is_first) found->key = candidate;
      served[i] = is_shared;
    }
  }
}

}  // namespace

void choose_key_figures(std::vector<Case>& cases) {
  for (const std::vector<KeyFigure>& group : compared_key_figures()) choose_from(group, cases);
}

Cases key_cases(const Grid& grid) {
  Cases chosen;
  for (const std::vector<KeyFigure>& group : compared_key_figures()) {
    for (const KeyFigure& candidate : group) {
      for (const Case& it : grid.cases) {
        if (it.key && is_candidate(it, candidate)) chosen.push_back(&it);
      }
    }
  }
  return chosen;
}

std::string primary_title(const Case& it) {
  if (!it.key) return "";
  return it.key->stands_in_for.empty() ? it.key->title : it.key->stands_in_for;
}

}  // namespace gpubench::compare
