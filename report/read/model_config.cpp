#include "report/read/model_config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/json/mapping.hpp"
#include "core/text.hpp"
#include "core/transformer.hpp"

namespace gpubench {
namespace {

/// The architectures that are understood, with what the transformers library assumes where a file
/// is silent. A null follows from other sizes, and any other size that is missing is an error.
const std::map<std::string, const char*> model_families{
    {"gemma", R"({"head_dim": 256, "tie_word_embeddings": true})"},
    {"gemma2", R"({"head_dim": 256, "tie_word_embeddings": true, "sliding_window": 4096,
                   "sliding_window_pattern": 2})"},
    {"gemma3_text", R"({"head_dim": 256, "tie_word_embeddings": true, "sliding_window": 4096,
                        "sliding_window_pattern": 6})"},
    {"gpt2", R"({"num_key_value_heads": null, "tie_word_embeddings": true})"},
    {"gpt_neox", R"({"num_key_value_heads": null})"},
    {"gpt_oss", R"({"head_dim": 64, "sliding_window": 128, "sliding_window_pattern": 2})"},
    {"granite", R"({"num_key_value_heads": null})"},
    {"llama", R"({"num_key_value_heads": null})"},
    {"mistral", R"({"sliding_window": 4096})"},
    {"mixtral", "{}"},
    {"olmo2", R"({"num_key_value_heads": null})"},
    {"olmoe", R"({"num_key_value_heads": null})"},
    {"phi3", R"({"num_key_value_heads": null})"},
    {"qwen2", R"({"use_sliding_window": false, "max_window_layers": 28})"},
    {"qwen2_moe", R"({"use_sliding_window": false})"},
    {"qwen3", R"({"head_dim": 128, "use_sliding_window": false, "max_window_layers": 28})"},
    {"qwen3_moe", R"({"use_sliding_window": false})"}};

bool config_has(const json::Json& config, const char* key) {
  return config.contains(key) && !config[key].is_null();
}

std::int64_t config_size(const json::Json& config, const char* key, int least = 1) {
  if (!config.contains(key)) throw UsageError{fmt::format("it has no {}", key)};
  const double size = config[key].is_number() ? config[key].get<double>() : -1;
  if (size < least || size > max_model_size || size != std::floor(size)) {
    throw UsageError{fmt::format("{} is {}, and must be a whole number from {} to {}{}", key,
                                 excerpt(json::one_line(config[key])), least, max_model_size,
                                 config[key].is_string() ? ", with no quotes" : "")};
  }
  return static_cast<std::int64_t>(size);
}

bool config_flag(const json::Json& config, const char* key, bool usual) {
  if (!config_has(config, key)) return usual;
  if (!config[key].is_boolean()) throw UsageError{fmt::format("{} must be true or false", key)};
  return config[key].get<bool>();
}

std::string family_of_config(const json::Json& config) {
  if (!config.is_object() || !config.contains("model_type") || !config["model_type"].is_string()) {
    throw UsageError{"it has no model_type, so it is not a model's config.json"};
  }
  std::string family = config["model_type"];
  if (model_families.contains(family)) return family;
  std::vector<std::string> known;
  known.reserve(model_families.size());
  for (const auto& entry : model_families) known.push_back(entry.first);
  const json::Json classes = config.value("architectures", json::Json{});
  const bool names_class = classes.is_array() && !classes.empty() && classes[0].is_string();
  throw UsageError{fmt::format(
      "gpubench does not understand the architecture {}{}. It understands {}.{}", excerpt(family),
      names_class ? ", " + excerpt(classes[0].get<std::string>()) : "", join(known, ", "),
      config.contains("text_config")
          ? " For the language model alone, save its text_config as a file of its own."
          : "")};
}

Fields gpt2_sizes(const json::Json& config) {
  if (config_flag(config, "add_cross_attention", false)) {
    throw UsageError{"gpubench does not understand gpt2 with add_cross_attention"};
  }
  Fields sizes{{param::layers, config_size(config, "n_layer")},
               {param::hidden, config_size(config, "n_embd")},
               {param::heads, config_size(config, "n_head")},
               {param::positions, config_size(config, "n_positions")}};
  if (config_has(config, "n_inner")) sizes.set(param::feed_forward, config_size(config, "n_inner"));
  return sizes;
}

Fields expert_sizes(const json::Json& config, const std::string& family) {
  const bool has_dense_layers =
      (config_has(config, "decoder_sparse_step") && config["decoder_sparse_step"] != 1) ||
      (config_has(config, "mlp_only_layers") && !config["mlp_only_layers"].empty());
  if (has_dense_layers) {
    throw UsageError{
        fmt::format("gpubench does not understand {} with experts in only some layers "
                    "(decoder_sparse_step, mlp_only_layers)",
                    family)};
  }
  if (family.ends_with("_moe") && config_flag(config, "use_sliding_window", false)) {
    throw UsageError{fmt::format("gpubench does not understand {} with a sliding window", family)};
  }
  const char* count = config.contains("num_local_experts") ? "num_local_experts" : "num_experts";
  Fields sizes{{param::experts, config_size(config, count)},
               {param::active_experts, config_size(config, "num_experts_per_tok")}};
  if (family == "qwen2_moe") {
    sizes.set(param::shared_feed_forward,
              config_size(config, "shared_expert_intermediate_size", 0));
  }
  return sizes;
}

std::int64_t layers_with_window(const json::Json& config) {
  const std::int64_t layers = config_size(config, "num_hidden_layers");
  if (config_has(config, "layer_types")) {
    const json::Json& kinds = config["layer_types"];
    for (const json::Json& kind : kinds) {
      if (kind == "full_attention" || kind == "sliding_attention") continue;
      throw UsageError{"gpubench does not understand layers of the type " +
                       excerpt(json::one_line(kind))};
    }
    return std::count(kinds.begin(), kinds.end(), "sliding_attention");
  }
  if (!config_flag(config, "use_sliding_window", true)) return 0;
  if (config_has(config, "sliding_window_pattern")) {
    return layers - layers / config_size(config, "sliding_window_pattern");
  }
  return config_has(config, "max_window_layers")
             ? layers - config_size(config, "max_window_layers", 0)
             : layers;
}

Fields usual_sizes(const json::Json& config, const std::string& family) {
  const bool is_qwen_moe = family.ends_with("_moe");
  Fields sizes{{param::layers, config_size(config, "num_hidden_layers")},
               {param::hidden, config_size(config, "hidden_size")},
               {param::heads, config_size(config, "num_attention_heads")},
               {param::feed_forward,
                config_size(config, is_qwen_moe ? "moe_intermediate_size" : "intermediate_size")},
               {param::gated, family == "gpt_neox" ? 0 : 1}};
  if (family.ends_with("moe") || family == "mixtral" || family == "gpt_oss") {
    sizes = sizes.with(expert_sizes(config, family));
  }
  // Llama's code ignores a window, which some files have kept from another family.
  const std::int64_t windowed = layers_with_window(config);
  if (windowed > 0 && config_has(config, "sliding_window") && family != "llama") {
    sizes.set(param::window, config_size(config, "sliding_window"));
    sizes.set(param::window_layers, windowed);
  }
  return sizes;
}

}  // namespace

ModelConfig parse_model_config(std::string_view text) {
  if (!trim(text).starts_with('{')) throw UsageError{"it is not JSON, as a config.json is"};
  json::Json config = json::parse(text);
  const std::string family = family_of_config(config);
  const json::Json assumed = json::parse(model_families.at(family));
  for (const auto& it : assumed.items()) {
    if (!config.contains(it.key())) config[it.key()] = it.value();
  }

  Fields sizes = family == "gpt2" ? gpt2_sizes(config) : usual_sizes(config, family);
  const char* kv_heads = "num_key_value_heads";
  if (!config.contains(kv_heads) || !config[kv_heads].is_null()) {
    sizes.set(param::kv_heads, config_size(config, kv_heads));
  }
  if (config_has(config, "head_dim")) sizes.set(param::head_size, config_size(config, "head_dim"));
  sizes.set(param::vocabulary, config_size(config, "vocab_size"));
  sizes.set(param::tied, config_flag(config, "tie_word_embeddings", false) ? 1 : 0);
  if (const std::string fault = fault_in_model(sizes); !fault.empty()) throw UsageError{fault};
  return {family, sizes, config_has(config, "quantization_config")};
}

}  // namespace gpubench
