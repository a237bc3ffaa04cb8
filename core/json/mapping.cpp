#include "core/json/mapping.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace gpubench::json {
namespace {

/// Builds a document from the parser's events. The library's own builder takes any depth, and
/// searches an object and copies its members each time that it grows.
class TreeBuilder {
 public:
  TreeBuilder(Json& root, const SkipsMember& skips) : root_{root}, skips_{skips} {}

  bool null() { return add_scalar(nullptr); }
  bool boolean(bool flag) { return add_scalar(flag); }
  bool number_integer(std::int64_t number) { return add_scalar(number); }
  bool number_unsigned(std::uint64_t number) { return add_scalar(number); }
  bool number_float(double number, const std::string& /*text*/) { return add_scalar(number); }
  bool string(const std::string& text) { return add_scalar(text); }
  static bool binary(const Json::binary_t& /*bytes*/) { return false; }

  bool start_object(std::size_t /*size*/) { return descend(); }
  bool start_array(std::size_t /*size*/) { return descend(); }

  bool key(const std::string& name) {
    if (skipped_depth_ == 0) levels_.at(depth_ - 1).keys.push_back(name);
    return true;
  }

  bool end_array() {
    return skipped_depth_ > 0 ? end_skipped() : add(std::exchange(levels_.at(--depth_).values, {}));
  }

  bool end_object() {
    if (skipped_depth_ > 0) return end_skipped();
    auto& [keys, values] = levels_.at(--depth_);
    Json::object_t object;
    object.reserve(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      object.emplace_back(std::move(keys[i]), std::move(values[i]));
    }
    keys.clear();
    values.clear();
    return add(std::move(object));
  }

  static bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                          const Json::exception& error) {
    const std::string_view message = error.what();
    throw UsageError{"it is damaged or cut off: " +
                     printable(message.substr(message.find("] ") + 2, 200))};
  }

 private:
  struct Level {
    std::vector<std::string> keys;
    Json::array_t values;
  };

  /// Whether the array or object that starts now is the value of a member to pass over.
  bool starts_skipped() const {
    if (!skips_ || depth_ == 0) return false;
    const Level& level = levels_.at(depth_ - 1);
    return !level.keys.empty() && skips_(level.keys.back(), [&](std::string_view key) {
      const auto place =
          static_cast<std::size_t>(std::ranges::find(level.keys, key) - level.keys.begin());
      return place < level.values.size() && level.values[place].is_primitive() ? level.values[place]
                                                                               : Json{};
    });
  }

  bool end_skipped() { return --skipped_depth_ > 0 || add(nullptr); }

  bool add_scalar(const auto& value) { return skipped_depth_ > 0 || add(value); }

  bool descend() {
    if (skipped_depth_ > 0 || starts_skipped()) return ++skipped_depth_ > 0;
    if (++depth_ > levels_.size()) throw UsageError{"it is nested more than 64 levels deep"};
    return true;
  }

  bool add(Json value) {
    (depth_ == 0 ? root_ : levels_.at(depth_ - 1).values.emplace_back()) = std::move(value);
    return true;
  }

  Json& root_;
  const SkipsMember& skips_;
  std::size_t skipped_depth_ = 0;
  std::array<Level, max_depth> levels_;
  std::size_t depth_ = 0;
};

bool is_whole(double number) { return number == std::trunc(number) && std::abs(number) < 0x1p53; }

}  // namespace

std::string Path::text() const {
  const std::string above = parent_ == nullptr ? "" : parent_->text();
  if (index_) return above + "[" + std::to_string(*index_) + "]";
  return above + (above.empty() ? "" : ".") + printable(key_.substr(0, 200));
}

Json parse(std::string_view text, const SkipsMember& skips) {
  Json document;
  TreeBuilder builder{document, skips};
  Json::sax_parse(text, &builder);
  return document;
}

std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string layout(const Json& document) {
  std::vector<std::string> members;
  for (const auto& member : document.items()) {
    std::string text = "  " + one_line(member.key()) + ": ";
    if (member.value().is_array() && !member.value().empty()) {
      std::vector<std::string> items;
      for (const Json& item : member.value()) items.push_back("    " + one_line(item));
      text += "[\n" + join(items, ",\n") + "\n  ]";
    } else {
      text += one_line(member.value());
    }
    members.push_back(std::move(text));
  }
  return "{\n" + join(members, ",\n") + "\n}\n";
}

Json write_value(const Value& value) {
  // Traces are mostly whole numbers, which ".0" would make a third longer.
  const auto* real = std::get_if<double>(&value.held());
  if (real != nullptr && is_whole(*real)) return static_cast<std::int64_t>(*real);
  return std::visit([](const auto& held) { return Json(held); }, value.held());
}

Value read_value(const Json& json, const Path& path) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_string()) return json.get<std::string>();
  expect(json.is_number(), path, "a number, text, true or false");
  const auto number = json.get<double>();
  return is_whole(number) ? Value{static_cast<std::int64_t>(number)} : Value{number};
}

void expect(bool satisfied, const Path& path, std::string_view expected) {
  if (!satisfied) throw UsageError{path.text() + " must be " + std::string{expected}};
}

}  // namespace gpubench::json
