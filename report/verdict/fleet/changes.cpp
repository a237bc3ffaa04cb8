#include "report/verdict/fleet/changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "core/text.hpp"
#include "report/matching/cases.hpp"
#include "report/verdict/fleet/robust.hpp"

namespace gpubench::fleet {
namespace {

class ChangeFinder {
 public:
  explicit ChangeFinder(const std::vector<Group>& groups) {
    for (const Group& group : groups) {
      for (const Member& member : group.members) group_of_[member.card] = &group;
    }
  }

  void compare(const Node& before, const Node& after) {
    std::vector<DevicePair> pairs = pair_devices(before.devices(), after.devices());
    std::erase_if(pairs, std::mem_fn(&DevicePair::is_other_model));
    for (const Card& card : before.cards) {
      if (const DevicePair* pair = pair_of(pairs, card.id)) {
        const Card& now = *std::ranges::find(after.cards, pair->now.id, &Card::id);
        compare({&after, &card, &now, pair->certain}, pairs);
        continue;
      }
      const std::string place = card.pci.empty() ? card.uuid : card.pci;
      found_.losses.push_back(node_problem("lost", after.host,
                                           fmt::format("{} is gone; it was {}{}", card.name,
                                                       card.id, place.empty() ? "" : ", " + place),
                                           after.file));
    }
  }

  Changes finish() {
    for (auto& entry : series_) found_.series.push_back(std::move(entry.second));
    const auto place = [](const Series& it) {
      return std::tie(it.group, it.old_driver, it.new_driver, it.changes[0].what->shared->order);
    };
    std::ranges::sort(found_.series, {}, place);
    return std::move(found_);
  }

 private:
  struct CardPair {
    const Node* node;
    const Card* before;
    const Card* after;
    bool certain;
  };

  /// A new method may come with other parameters, and a run that copies between peers at all may
  /// leave out the secondary settings.
  static bool has_stand_in(const CardPair& pair, const Case& old, const std::string& peer) {
    const auto has_benchmark = [&](const Card& card) {
      return std::ranges::any_of(
          card.figures, [&](const Measurement& it) { return it.what->benchmark == old.benchmark; });
    };
    if (is_secondary_peer_copy(old.benchmark, old.params)) {
      return std::ranges::any_of(pair.node->cards, has_benchmark);
    }
    return std::ranges::any_of(pair.after->figures, [&](const Measurement& it) {
      return it.what->benchmark == old.benchmark && it.what->peer == peer &&
             it.what->method > old.method;
    });
  }

  void compare(const CardPair& pair, const std::vector<DevicePair>& pairs) {
    const Node& node = *pair.node;
    ++found_.cards;
    std::multimap<std::pair<std::string_view, std::string_view>, const Measurement*> now;
    for (const Measurement& figure : pair.after->figures) {
      now.insert({{figure.what->topic, figure.what->peer}, &figure});
    }
    std::vector<const Case*> gone;
    for (const Measurement& old : pair.before->figures) {
      const DevicePair* peers = pair_of(pairs, old.what->peer);
      if (peers == nullptr && !old.what->peer.empty()) continue;  // The peer is gone.
      const std::string peer = peers == nullptr ? "" : peers->now.id;
      const auto [first, last] = now.equal_range({old.what->topic, peer});
      const auto same = std::find_if(
          first, last, [&](const auto& it) { return it.second->what->key == old.what->key; });
      if (is_failure(old.status)) continue;
      if (first == last) {
        if (!has_stand_in(pair, *old.what, peer)) gone.push_back(old.what);
      } else if (same == last) {
        ++found_.incomparable;
      } else if (same->second->can_be_judged()) {
        record(pair, old, *same->second);
      }
    }
    if (gone.empty() || !node.complete) return;
    found_.losses.push_back(
        node_problem("lost", node.host,
                     fmt::format("it no longer measures {}, first {}",
                                 counted(gone.size(), "headline"), case_text(*gone[0])),
                     node.file, pair.after->id));
  }

  void record(const CardPair& pair, const Measurement& before, const Measurement& after) {
    const Group* group = group_of_.at(pair.after);
    Series& series = series_[{group, pair.before->driver, pair.after->driver, after.what->key}];
    if (series.changes.empty()) series = {group->name, pair.before->driver, pair.after->driver};
    series.changes.push_back(
        {pair.node, pair.after, after.what, before.value, after.value, pair.certain});
  }

  std::map<const Card*, const Group*> group_of_;
  std::map<std::tuple<const Group*, std::string_view, std::string_view, std::string_view>, Series>
      series_;
  Changes found_;
};

}  // namespace

double Change::gain() const {
  return score_of(after, what->better) - score_of(before, what->better);
}

Changes find_changes(const Census& before, const Census& after, const std::vector<Group>& groups) {
  ChangeFinder finder{groups};
  for (const auto& [host, node] : before.nodes) {
    if (const auto now = after.nodes.find(host); now != after.nodes.end()) {
      finder.compare(*node, *now->second);
    }
  }
  return finder.finish();
}

}  // namespace gpubench::fleet
