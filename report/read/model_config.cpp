// Finds the language model in a config.json, and fills in what its class assumes.

#include "report/read/model_config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "configs/embedded.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/transformer.hpp"
#include "report/read/model_sizes.hpp"

namespace gpubench {
namespace {

const json::Json& model_types() {
  static const json::Json table = json::parse(configs::embedded_text("model_types.json"));
  return table;
}

/// Null where there is no such member, or no object.
json::Json member_of(const json::Json& object, const char* key) {
  return object.is_object() ? object.value(key, json::Json{}) : json::Json{};
}

std::string word_of(const json::Json& object, const char* key) {
  const json::Json word = member_of(object, key);
  return word.is_string() ? word.get<std::string>() : "";
}

std::string family_of_config(const json::Json& outer, const json::Json& language) {
  std::string family = word_of(language, "model_type");
  if (family.empty()) family = word_of(outer, "model_type");
  if (family.empty()) throw UsageError{"it has no model_type, so it is not a model's config.json"};
  const json::Json& types = model_types().at("types");
  if (types.contains(family)) return family;
  if (types.contains(family + "_text")) return family + "_text";

  std::vector<std::string> known;
  for (const auto& it : types.items()) known.push_back(it.key());
  std::ranges::sort(known);
  const json::Json classes = member_of(outer, "architectures");
  const bool names_class = classes.is_array() && !classes.empty() && classes[0].is_string();
  throw UsageError{fmt::format(
      "gpubench does not understand the architecture {}{}. It understands {}.", excerpt(family),
      names_class ? ", " + excerpt(classes[0].get<std::string>()) : "", join(known, ", "))};
}

/// Only the keys that the family's code reads: files keep others from the model that they were
/// copied from, such as a window in Llama's.
json::Json with_class_defaults(const json::Json& file, ModelConfig& read) {
  static const std::map<std::string, std::string> usual_names{
      {"n_layer", "num_hidden_layers"},
      {"n_embd", "hidden_size"},
      {"n_head", "num_attention_heads"},
      {"n_inner", "intermediate_size"},
      {"num_local_experts", "num_experts"},
      {"n_routed_experts", "num_experts"},
      {"top_k_experts", "num_experts_per_tok"},
      {"_sliding_window_pattern", "sliding_window_pattern"}};
  json::Json given = file;
  for (const auto& [name, usual] : usual_names) {
    if (!member_of(file, name.c_str()).is_null()) given[usual] = file[name];
  }
  const json::Json& types = model_types().at("types");
  json::Json config = types.at(read.family);
  if (config.is_string()) config = types.at(config.get<std::string>());
  config.emplace("tie_word_embeddings", false);
  const json::Json main_sizes = config.at("sizes");
  for (std::size_t i = 0; i < main_sizes.size(); ++i) {
    const std::string key = model_types().at("sizes").at(i);
    config[key] = main_sizes[i];
    const bool matters = key != "head_dim" && !main_sizes[i].is_null();
    if (matters && !given.contains(key)) read.assumed.push_back(key);
  }
  for (const auto& it : given.items()) {
    if (config.contains(it.key())) config[it.key()] = it.value();
  }
  return config;
}

/// Each tool that quantises has its own keys, but all name the format or count its bits.
std::optional<NumberType> quantised_type(const json::Json& scheme, const json::Json& language) {
  std::string words = word_of(language, "expert_dtype");
  for (const char* key : {"quant_method", "quant_algo", "format", "expert_dtype"}) {
    words += " " + lower_case(word_of(scheme, key));
  }
  std::vector<json::Json> bits{member_of(scheme, "bits")};
  for (const json::Json& group : member_of(scheme, "config_groups")) {
    bits.push_back(member_of(member_of(group, "weights"), "num_bits"));
  }
  const auto has_width = [&](int width, const char* format, const char* flag) {
    return contains(words, format) || member_of(scheme, flag) == true ||
           std::ranges::count(bits, json::Json(width)) > 0;
  };
  if (has_width(4, "fp4", "load_in_4bit")) return NumberType::nvfp4;
  if (has_width(8, "fp8", "load_in_8bit")) return NumberType::fp8;
  return std::nullopt;
}

}  // namespace

ModelConfig parse_model_config(std::string_view text) {
  if (!trim(text).starts_with('{')) throw UsageError{"it is not JSON, as a config.json is"};
  // Python writes an unbounded limit as Infinity, which JSON does not have. No size is one.
  const json::Json outer = json::parse(replace_all(std::string{text}, " Infinity", " null"));
  ModelConfig read;
  json::Json language = outer;
  for (const char* key : {"text_config", "llm_config", "language_config"}) {
    if (!member_of(outer, key).is_object()) continue;
    language = outer[key];
    read.has_encoder = true;
  }
  for (const char* key : {"tie_word_embeddings", "quantization_config"}) {
    if (outer.contains(key) && member_of(language, key).is_null()) language[key] = outer[key];
  }
  read.family = family_of_config(outer, language);
  read.has_encoder = read.has_encoder || outer.contains("vision_config");
  read.sizes = sizes_in_config(with_class_defaults(language, read));
  const std::string fault = fault_in_model(read.sizes);
  if (!fault.empty()) throw UsageError{fault};
  const json::Json scheme = member_of(language, "quantization_config");
  read.is_quantised = !scheme.is_null();
  if (read.is_quantised) read.weight_type = quantised_type(scheme, language);
  return read;
}

}  // namespace gpubench
