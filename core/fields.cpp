#include "core/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "core/transformer.hpp"
#include "core/units.hpp"

namespace gpubench {

std::optional<double> Value::number() const {
  if (const auto* whole = std::get_if<std::int64_t>(&held_)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&held_)) return *real;
  return std::nullopt;
}

std::string Value::text() const {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, held_);
}

void Fields::set(std::string_view name, Value value) {
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  if (entry == entries_.end()) {
    entries_.emplace_back(name, std::move(value));
  } else {
    entry->second = std::move(value);
  }
}

const Value* Fields::find(std::string_view name) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  return entry == entries_.end() ? nullptr : &entry->second;
}

std::optional<double> Fields::number(std::string_view name) const {
  const Value* value = find(name);
  return value == nullptr ? std::nullopt : value->number();
}

std::string Fields::text(std::string_view name) const {
  const Value* value = find(name);
  return value == nullptr ? std::string{} : value->text();
}

Fields Fields::with(const Fields& overrides) const {
  Fields merged = *this;
  for (const auto& [name, value] : overrides) merged.set(name, value);
  return merged;
}

Fields Fields::without(const std::vector<std::string>& names) const {
  Fields rest = *this;
  std::erase_if(rest.entries_,
                [&](const Entry& entry) { return std::ranges::count(names, entry.first) > 0; });
  return rest;
}

bool Fields::includes(const Fields& part) const {
  return std::ranges::all_of(part, [&](const Entry& entry) {
    const Value* value = find(entry.first);
    return value != nullptr && *value == entry.second;
  });
}

std::string to_string(const Fields& fields) {
  std::vector<std::string> pieces;
  for (const auto& [name, value] : fields) pieces.push_back(name + "=" + value.text());
  return join(pieces, " ");
}

std::string describe(const Fields& params) {
  const bool is_product = params.number("m") && params.number("n") && params.number("k");
  std::vector<std::string> implied;
  if (params.find(param::model) != nullptr) implied = model_params();
  if (is_product) implied.insert(implied.end(), {"m", "n", "k"});
  std::vector<std::string> pieces;
  for (const auto& [name, value] : params.without(implied)) {
    const auto* whole = std::get_if<std::int64_t>(&value.held());
    if (name == "bytes" && whole != nullptr) {
      pieces.push_back(format_bytes(*whole));
    } else if (name == param::model || name == param::layers) {
      pieces.push_back("one layer of " + value.text());
    } else if (name == param::accumulation) {
      pieces.push_back(value.text() + " accumulation");
    } else if (std::holds_alternative<std::string>(value.held())) {
      pieces.push_back(value.text());
    } else {
      pieces.push_back(name + "=" + value.text());
    }
  }
  if (is_product) {
    pieces.push_back(fmt::format("{}x{}x{}", params.text("m"), params.text("n"), params.text("k")));
  }
  return join(pieces, ", ");
}

}  // namespace gpubench
