#include "cli/setup/profile.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <functional>

#include "cli/setup/selection.hpp"
#include "configs/embedded.hpp"
#include "core/error.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "core/toml/keys.hpp"
#include "report/read/input_file.hpp"

namespace gpubench {
namespace {

const std::vector<std::string> built_in_profiles{"quick", "standard", "thorough", "sanitize",
                                                 "health"};

template <typename Number>
auto number_into(Number& target, double least, double most) {
  return [&target, least, most](const toml::node& node) {
    const double number = node.value<double>().value_or(least - 1);
    const bool in_range = number >= least && number <= most;
    if (!in_range || (std::integral<Number> && !node.is_integer())) {
      throw UsageError{fmt::format("must be a {}number from {} to {}",
                                   std::integral<Number> ? "whole " : "", least, most)};
    }
    target = static_cast<Number>(number);
  };
}

std::string word_of(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* text = node.as_string()) return text->get();
  throw UsageError{"must be text or a whole number"};
}

std::vector<std::string> words_of(const toml::node& node) {
  if (!node.is_array()) return {word_of(node)};
  std::vector<std::string> words;
  for (const toml::node& item : *node.as_array()) words.push_back(word_of(item));
  return words;
}

std::string one_of(const toml::node& node, const std::vector<std::string>& choices) {
  std::string word = word_of(node);
  if (std::ranges::count(choices, word) > 0) return word;
  throw UsageError{fmt::format("there is no '{}'. {}", word, suggestion(word, choices))};
}

void read_sampling(const toml::node& table, Sampling& sampling) {
  const auto read_flag = [&](const toml::node& node) {
    if (!node.is_boolean()) throw UsageError{"must be true or false"};
    sampling.minimal_work = node.value_or(false);
  };
  read_keys(table, {{"sample_seconds", number_into(sampling.sample_seconds, 0, 10)},
                    {"min_samples", number_into(sampling.min_samples, 1, 10000)},
                    {"max_seconds", number_into(sampling.max_seconds, 0, 3600)},
                    {"precision", number_into(sampling.precision, 0, 1)},
                    {"warm_up_seconds", number_into(sampling.warm_up_seconds, 0, 3600)},
                    {"energy_seconds", number_into(sampling.energy_seconds, 0, 60)},
                    {"minimal_work", read_flag}});
}

void read_profile(const toml::table& document, Profile& profile) {
  const Selected everything = select_benchmarks({"all"}, {});
  const auto read_detail = [&](const toml::node& node) {
    profile.detail = from_name<Detail>(one_of(node, all_names<Detail>())).value_or(Detail::normal);
  };
  const auto read_excluded = [&](const toml::node& node) {
    profile.excluded = words_of(node);
    if (!profile.excluded.empty()) select_benchmarks(profile.excluded, {});
  };
  const KeyReader read_end = [&](const std::string& key, const toml::node& node) {
    const Values end = parse_settings({{key, {word_of(node)}}}, everything).at(key);
    const std::optional<double> number = end.front().number();
    if (!number) throw UsageError{"only a number can end a sweep"};
    profile.sweep_ends[key] = static_cast<std::int64_t>(*number);
  };
  const KeyReader read_setting = [&](const std::string& key, const toml::node& node) {
    parse_settings({{key, profile.settings[key] = words_of(node)}}, everything);
  };
  read_keys(document,
            {{"extends", [](const toml::node& node) { one_of(node, built_in_profiles); }},
             {"rounds", number_into(profile.rounds, 1, 1000)},
             {"timeout", number_into(profile.timeout_seconds, 0.001, 1e6)},
             {"detail", read_detail},
             {"exclude", read_excluded},
             {"sampling", [&](const toml::node& node) { read_sampling(node, profile.sampling); }},
             {"sweep_ends", [&](const toml::node& node) { for_each_key(node, read_end); }},
             {"set", [&](const toml::node& node) { for_each_key(node, read_setting); }}});
}

Profile built_in_profile(const std::string& name) {
  Profile profile{.name = name};
  read_profile(toml::parse(configs::embedded_text("profiles/" + name + ".toml")), profile);
  return profile;
}

}  // namespace

Profile parse_profile(std::string_view text, const std::string& name) {
  Profile profile;
  read_toml(text, name, [&](const toml::table& document) {
    const std::string base = document["extends"].value_or("");
    profile = built_in_profile(std::ranges::count(built_in_profiles, base) > 0 ? base : "standard");
    profile.name = name;
    read_profile(document, profile);
  });
  return profile;
}

Profile load_profile(const std::string& name_or_file) {
  if (std::ranges::count(built_in_profiles, name_or_file) > 0) {
    return built_in_profile(name_or_file);
  }
  // As a saved result names one.
  if (name_or_file.starts_with("~/")) {
    return load_profile(home_folder() + "/" + name_or_file.substr(2));
  }
  std::error_code unreadable;
  if (name_or_file.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(name_or_file, unreadable)) {
    throw UsageError{fmt::format("unknown profile '{}'. {}", name_or_file,
                                 suggestion(name_or_file, built_in_profiles))};
  }
  return parse_profile(read_text_file(name_or_file), name_or_file);
}

}  // namespace gpubench
