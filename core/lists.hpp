#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

namespace gpubench {

/// What `project`, a function or a member, makes of each item, in their order.
template <typename Range, typename Projection>
auto map_to_vector(Range&& items, Projection project) {
  std::vector<std::remove_cvref_t<decltype(std::invoke(project, *std::begin(items)))>> mapped;
  mapped.reserve(std::size(items));
  for (auto& item : items) mapped.push_back(std::invoke(project, item));
  return mapped;
}

/// In the order of their keys.
template <typename Key, typename Value>
std::vector<Value> mapped_values(std::map<Key, Value> items) {
  return map_to_vector(items, [](auto& item) { return std::move(item.second); });
}

/// The first item whose `key` equals `wanted`, or null.
template <typename Range, typename Wanted, typename Projection>
auto* find_or_null(Range& items, const Wanted& wanted, Projection key) {
  const auto found = std::ranges::find(items, wanted, key);
  return found == std::end(items) ? nullptr : &*found;
}

template <typename Item>
void append_unique(std::vector<Item>& items, const std::type_identity_t<Item>& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

}  // namespace gpubench
