#include "cli/setup/models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/console.hpp"
#include "configs/embedded.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/toml/keys.hpp"
#include "core/transformer.hpp"
#include "report/read/input_file.hpp"

namespace gpubench {
namespace {

std::map<std::string, Fields> model_presets() {
  std::map<std::string, Fields> presets;
  for_each_key(toml::parse(configs::embedded_text("models.toml")),
               [&](const std::string& name, const toml::node& preset) {
                 Fields& sizes = presets[name];
                 for_each_key(preset, [&](const std::string& key, const toml::node& node) {
                   if (key != "source") sizes.set(key, node.value_or(std::int64_t{0}));
                 });
                 // The GPT presets' cases have no name, and so match those in older results. But a
                 // card runs the sizes of gpt3-6.7b unasked, and only a name shows that it was
                 // asked.
                 if (sizes.find(param::vocabulary) != nullptr || name == "gpt3-6.7b") {
                   sizes.set(param::model, name);
                 }
               });
  return presets;
}

ModelConfig read_model_config(const std::filesystem::path& file) {
  const std::string text = read_text_file(file);
  try {
    return parse_model_config(text);
  } catch (const UsageError& error) {
    throw UsageError{fmt::format("cannot read {}: {}", printable(file.string()), error.what())};
  }
}

/// The name follows from the content, so that results compare wherever the file was kept.
Fields named_sizes(const ModelConfig& config) {
  const Transformer model = Transformer::from(config.sizes).value_or(Transformer{});
  for (const auto& [name, sizes] : model_presets()) {
    if (Transformer::from(sizes) == model) return sizes.without({param::sequence, param::batch});
  }
  return config.sizes.with(
      {{param::model, config.family + "-" + lower_case(format_parameters(model.parameters()))}});
}

ModelConfig model_from_file(const std::filesystem::path& file) {
  ModelConfig config = read_model_config(file);
  if (!config.assumed.empty()) {
    print_warning(fmt::format("{} leaves out {}, so the defaults of {} in transformers count.",
                              printable(file.string()), join(config.assumed, ", "), config.family));
  }
  config.sizes = named_sizes(config);
  return config;
}

}  // namespace

ModelConfig model_named(const std::string& name) {
  const std::map<std::string, Fields> presets = model_presets();
  if (presets.contains(lower_case(name))) return {.sizes = presets.at(lower_case(name))};
  std::error_code unreadable;
  if (std::filesystem::exists(name, unreadable) || name.ends_with(".json")) {
    return model_from_file(model_file(name));
  }
  std::vector<std::string> known;
  known.reserve(presets.size());
  for (const auto& entry : presets) known.push_back(entry.first);
  // People paste a repository's name, such as Qwen/Qwen3-8B.
  const std::string last_part = lower_case(name.substr(name.rfind('/') + 1));
  throw UsageError{fmt::format(
      "unknown model {}. {}\nFor any other, download its config.json and give that file's path.",
      excerpt(name), suggestion(last_part, known))};
}

TypedSettings model_settings(const std::string& name_or_path) {
  const ModelConfig model = model_named(name_or_path);
  if (model.is_quantised) {
    print_warning(printable(name_or_path) +
                  " describes quantised weights. gpubench times and sizes them in the case's "
                  "type instead, which --set type= chooses.");
  }
  TypedSettings settings;
  for (const auto& [name, value] : model.sizes) settings[name] = {value.text()};
  return settings;
}

std::filesystem::path model_file(const std::string& path) {
  std::error_code unreadable;
  const std::filesystem::path given{path};
  return is_directory(given, unreadable) ? given / "config.json" : given;
}

bool resizes_model(const TypedSettings& settings) {
  return std::ranges::any_of(model_sizes(),
                             [&](const ModelSize& it) { return settings.contains(it.name); });
}

}  // namespace gpubench
