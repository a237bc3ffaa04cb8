#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include <functional>
#include "core/error.hpp"
#include "core/fields.hpp"
#include "core/text.hpp"

/// Reads and writes a struct from one list of its members. A struct joins in by declaring
/// `members(Of<TheStruct> auto& object, auto& member)`, which calls `member` for each.
namespace gpubench::json {

using Json = nlohmann::ordered_json;

template <typename Object, typename Struct>
concept Of = std::same_as<std::remove_const_t<Object>, Struct>;

/// Of any input, in JSON or not.
constexpr std::size_t max_depth = 64;

/// An optional member is written only when it differs from its type's empty value.
enum class Presence : std::uint8_t { optional, always_written, required };

/// A place in a document, which is spelled out only for a message. It refers to its parent and its
/// key, and so lives no longer than the call that it is made for.
class Path {
 public:
  // NOLINTBEGIN(google-explicit-constructor): a path starts as a word.
  Path(const char* root) : key_{root} {}
  Path(const std::string& root) : key_{root} {}
  // NOLINTEND(google-explicit-constructor)
  Path(const Path& parent, std::string_view key) : parent_{&parent}, key_{key} {}
  Path(const Path& parent, std::size_t index) : parent_{&parent}, index_{index} {}

  /// "results[3].value".
  std::string text() const;

 private:
  const Path* parent_ = nullptr;
  std::string_view key_;
  std::optional<std::size_t> index_;
};

/// Whether to pass over the value of a member. `earlier` gives an earlier member of its object, or
/// null.
using SkipsMember =
    std::function<bool(std::string_view key, const std::function<Json(std::string_view)>& earlier)>;

/// Parses a document, refusing one that is nested too deeply. A member that is passed over is null.
/// Throws UsageError.
Json parse(std::string_view text, const SkipsMember& skips = {});

/// Puts each member of the outer object, and each item of its arrays, on a line of its own.
std::string layout(const Json& document);

/// Invalid UTF-8, which drivers do put in names, is replaced instead of refused.
std::string one_line(const Json& value);

template <typename Type>
Json write(const Type& object);
template <typename Type>
void read(const Json& json, const Path& path, Type& object);

Json write_value(const Value& value);
Value read_value(const Json& json, const Path& path);
void expect(bool satisfied, const Path& path, std::string_view expected);

struct MemberWriter {
  Json object = Json::object();

  template <typename Type>
  void operator()(const char* key, const Type& value, Presence presence = Presence::optional) {
    if (presence != Presence::optional || !(value == Type{})) object[key] = write(value);
  }
};

struct MemberReader {
  const Json& object;
  const Path& path;

  template <typename Type>
  void operator()(const char* key, Type& value, Presence presence = Presence::optional) const {
    const Path member_path{path, key};
    const auto found = object.find(std::string_view{key});
    if (found != object.end() && !found->is_null()) {
      read(*found, member_path, value);
    } else if (presence == Presence::required) {
      throw UsageError{member_path.text() + " is missing"};
    }
  }
};

template <typename Type, template <typename...> typename Template>
constexpr bool is_a = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool is_a<Template<Arguments...>, Template> = true;

template <typename Type>
Json write(const Type& object) {
  if constexpr (std::is_arithmetic_v<Type> || NamedEnum<Type> || std::same_as<Type, Value> ||
                std::same_as<Type, std::string>) {
    return write_value(object);
  } else if constexpr (is_a<Type, std::optional>) {
    return object ? write(*object) : Json{};
  } else if constexpr (is_a<Type, std::vector>) {
    Json array = Json::array();
    for (const auto& item : object) array.push_back(write(item));
    return array;
  } else if constexpr (is_a<Type, std::map> || std::same_as<Type, Fields>) {
    Json map = Json::object();
    for (const auto& [key, item] : object) map[key] = write(item);
    return map;
  } else {
    MemberWriter writer;
    members(object, writer);
    return std::move(writer.object);
  }
}

template <typename Type>
void read_scalar(const Json& json, const Path& path, Type& object) {
  if constexpr (std::same_as<Type, bool>) {
    expect(json.is_boolean(), path, "true or false");
  } else if constexpr (std::integral<Type>) {
    const Value value = json.is_number() ? read_value(json, path) : Value{};
    const auto* whole = std::get_if<std::int64_t>(&value.held());
    expect(whole != nullptr && std::in_range<Type>(*whole), path, "a whole number");
  } else if constexpr (std::floating_point<Type>) {
    expect(json.is_number(), path, "a number");
  } else {
    expect(json.is_string(), path, "text");
  }
  json.get_to(object);
}

template <typename Type>
void read(const Json& json, const Path& path, Type& object) {
  if constexpr (std::is_arithmetic_v<Type> || std::same_as<Type, std::string>) {
    read_scalar(json, path, object);
  } else if constexpr (NamedEnum<Type>) {
    const auto named = from_name<Type>(json.is_string() ? json.get<std::string>() : "");
    if (!named) throw UsageError{path.text() + " must be one of " + join(all_names<Type>(), ", ")};
    object = *named;
  } else if constexpr (is_a<Type, std::optional>) {
    read(json, path, object.emplace());
  } else if constexpr (is_a<Type, std::vector>) {
    expect(json.is_array(), path, "an array");
    object.resize(json.size());
    for (std::size_t i = 0; i < object.size(); ++i) {
      read(json[i], Path{path, i}, object[i]);
    }
  } else {
    expect(json.is_object(), path, "an object");
    if constexpr (is_a<Type, std::map>) {
      for (const auto& item : json.items()) {
        read(item.value(), Path{path, item.key()}, object[item.key()]);
      }
    } else if constexpr (std::same_as<Type, Fields>) {
      // Fields are searched one by one.
      expect(json.size() <= 1024, path, "an object of at most 1024 members");
      for (const auto& item : json.items()) {
        object.set(item.key(), read_value(item.value(), Path{path, item.key()}));
      }
    } else {
      const MemberReader reader{.object = json, .path = path};
      members(object, reader);
    }
  }
}

}  // namespace gpubench::json
