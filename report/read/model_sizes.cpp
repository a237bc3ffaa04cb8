#include "report/read/model_sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/transformer.hpp"

namespace gpubench {
namespace {

class SizeReader {
 public:
  explicit SizeReader(json::Json config)
      : config_(std::move(config)), layers_{size("num_hidden_layers")} {}

  Fields read() && {
    if (flag("add_cross_attention")) refuse("a model with add_cross_attention");
    sizes_.set(param::layers, layers_);
    sizes_.set(param::hidden, size("hidden_size"));
    sizes_.set(param::heads, size("num_attention_heads"));
    copy({{"kv_heads", "num_key_value_heads"}, {"head_size", "head_dim"}});
    read_feed_forward();
    sizes_.set(param::vocabulary, size("vocab_size"));
    sizes_.set("tied", flag("tie_word_embeddings") ? 1 : 0);
    copy({{"positions", "n_positions"}});
    if (config_.contains("q_lora_rank")) {
      read_latent_attention();
    } else {
      read_layer_types();
    }
    if (config_.contains("global_head_dim")) read_gemma4();
    return std::move(sizes_);
  }

 private:
  [[noreturn]] static void refuse(const std::string& what) {
    throw UsageError{"gpubench does not understand " + what};
  }

  bool has(const char* key) const { return config_.contains(key) && !config_[key].is_null(); }

  std::int64_t size(const char* key, int least = 1) const {
    if (!has(key)) throw UsageError{fmt::format("it has no {}", key)};
    const json::Json& given = config_[key];
    const double number = given.is_number() ? given.get<double>() : -1;
    if (number < least || number > max_model_size || number != std::floor(number)) {
      throw UsageError{fmt::format("{} is {}, and must be a whole number from {} to {}{}", key,
                                   excerpt(json::one_line(given)), least, max_model_size,
                                   given.is_string() ? ", with no quotes" : "")};
    }
    return static_cast<std::int64_t>(number);
  }

  std::int64_t size_or(const char* key, std::int64_t usual, int least = 0) const {
    return has(key) ? size(key, least) : usual;
  }

  bool flag(const char* key, bool usual = false) const {
    if (!has(key)) return usual;
    if (!config_[key].is_boolean()) throw UsageError{fmt::format("{} must be true or false", key)};
    return config_[key].get<bool>();
  }

  /// How many layers a list gives this value. Some lists go on to the layers that draft tokens.
  std::int64_t layers_with(const char* key, const json::Json& value) const {
    const json::Json& list = config_[key];
    if (!list.is_array() || std::cmp_less(list.size(), layers_)) {
      throw UsageError{fmt::format("{} must list each of the {} layers", key, layers_)};
    }
    return std::count(list.begin(), list.begin() + layers_, value);
  }

  void allow_only(const char* key, std::initializer_list<json::Json> values) const {
    for (const json::Json& it : config_[key]) {
      if (std::ranges::count(values, it) > 0) continue;
      refuse(fmt::format("the {} {}", key, excerpt(json::one_line(it))));
    }
  }

  /// A case names only the parts that its model has.
  void set(const char* name, std::int64_t value) {
    if (value > 0) sizes_.set(name, value);
  }

  /// To each parameter from its key, where that is given.
  void copy(std::initializer_list<std::pair<const char*, const char*>> names, int least = 1) {
    for (const auto& [name, key] : names) set(name, size_or(key, 0, least));
  }

  /// Each family has a way of its own to say which layers have no experts.
  std::int64_t dense_layers() const {
    if (has("mlp_layer_types")) return layers_with("mlp_layer_types", "dense");
    if (has("moe_layers")) return layers_ - std::ssize(config_["moe_layers"]);
    const std::int64_t step =
        size_or("interleave_moe_layer_step", 1, 1) * size_or("decoder_sparse_step", 1, 1);
    const std::int64_t frequency = size_or("moe_layer_freq", 1, 1);
    const std::int64_t first = size_or("first_k_dense_replace", 0);
    const json::Json listed = config_.value("mlp_only_layers", json::Json{});
    const std::set<json::Json> dense(listed.begin(), listed.end());
    std::int64_t count = 0;
    for (std::int64_t i = 0; i < layers_; ++i) {
      if (i < first || (i + 1) % step != 0 || i % frequency != 0 || dense.contains(i)) ++count;
    }
    return count;
  }

  void read_feed_forward() {
    const bool is_gated = flag("gated", true);
    const bool has_experts = config_.contains("num_experts") && flag("enable_moe_block", true);
    const char* width = has_experts && config_.contains("moe_intermediate_size")
                            ? "moe_intermediate_size"
                            : "intermediate_size";
    if (is_gated || has(width)) set("feed_forward", size(width));
    if (!has("n_positions")) sizes_.set("gated", is_gated ? 1 : 0);
    if (!has_experts) return;
    set("experts", size("num_experts"));
    set("active_experts", size("num_experts_per_tok"));
    set("shared_feed_forward", size_or("shared_expert_intermediate_size", 0) +
                                   size_or("n_shared_experts", 0) * size(width));
    // Llama 4 always has a shared expert, and Gemma 4 keeps its dense part beside the experts.
    const bool is_llama4 = config_.contains("intermediate_size_mlp");
    if (is_llama4 || has("enable_moe_block")) set("shared_feed_forward", size("intermediate_size"));
    const std::int64_t dense = dense_layers();
    if (dense < 0) throw UsageError{"moe_layers lists more layers than there are"};
    if (dense == 0) return;
    set("dense_layers", dense);
    set("dense_feed_forward", size(is_llama4 ? "intermediate_size_mlp" : "intermediate_size"));
  }

  void read_latent_attention() {
    copy({{"query_rank", "q_lora_rank"}}, 0);
    copy({{"index_heads", "index_n_heads"},
          {"index_size", "index_head_dim"},
          {"index_tokens", "index_topk"}});
    if (config_.contains("o_groups")) {
      read_compressed_attention();
      return;
    }
    set("kv_heads", size("num_attention_heads"));
    set("kv_rank", size("kv_lora_rank"));
    set("rotary_size", size("qk_rope_head_dim", 0));
    set("head_size", size("qk_nope_head_dim") + size("qk_rope_head_dim", 0));
    set("value_size", size("v_head_dim"));
    if (!has("index_topk")) return;
    set("index_layers", has("indexer_types") ? layers_with("indexer_types", "full") : layers_);
  }

  void read_compressed_attention() {
    set("output_groups", size("o_groups"));
    set("output_rank", size("o_lora_rank"));
    set("window", size("sliding_window"));
    if (has("layer_types")) {
      const char* sparse = "compressed_sparse_attention";
      const char* heavy = "heavily_compressed_attention";
      allow_only("layer_types", {"sliding_attention", sparse, heavy});
      set("index_layers", layers_with("layer_types", sparse));
      set("compressed_layers", layers_with("layer_types", heavy));
    } else if (has("compress_ratios")) {
      allow_only("compress_ratios", {0, 4, 128});
      set("index_layers", layers_with("compress_ratios", 4));
      set("compressed_layers", layers_with("compress_ratios", 128));
    } else {
      const std::int64_t sparse = std::max<std::int64_t>(layers_ - 2, 0) / 2;
      set("index_layers", sparse);
      set("compressed_layers", layers_ - sparse);
    }
  }

  std::int64_t layers_with_window() const {
    if (has("layer_types")) {
      return layers_with("layer_types", "sliding_attention") +
             layers_with("layer_types", "chunked_attention");
    }
    if (!flag("use_sliding_window", true)) return 0;
    if (has("no_rope_layers") && !config_["no_rope_layers"].empty()) {
      return layers_with("no_rope_layers", 1);
    }
    for (const char* period : {"sliding_window_pattern", "no_rope_layer_interval"}) {
      if (!has(period)) continue;
      const std::int64_t alternating = std::min(layers_, size_or("max_window_layers", layers_));
      return alternating - alternating / size(period);
    }
    return layers_ - size_or("max_window_layers", 0);
  }

  void read_layer_types() {
    const bool is_hybrid = config_.contains("full_attention_interval");
    if (has("layer_types")) {
      allow_only("layer_types", {"full_attention", "sliding_attention",
                                 is_hybrid ? "linear_attention" : "chunked_attention"});
    }
    // A chunk bounds the cache as a window does.
    const char* window = has("attention_chunk_size") ? "attention_chunk_size" : "sliding_window";
    if (has(window) && layers_with_window() > 0) {
      set("window", size(window));
      set("window_layers", layers_with_window());
    }
    if (!is_hybrid) return;
    set("linear_layers", has("layer_types") ? layers_with("layer_types", "linear_attention")
                                            : layers_ - layers_ / size("full_attention_interval"));
    set("linear_key_heads", size("linear_num_key_heads"));
    set("linear_value_heads", size("linear_num_value_heads"));
    set("linear_key_size", size("linear_key_head_dim"));
    set("linear_value_size", size("linear_value_head_dim"));
    set("gated_attention", flag("attn_output_gate") ? 1 : 0);
  }

  void read_gemma4() {
    copy({{"global_head_size", "global_head_dim"}});
    copy({{"shared_kv_layers", "num_kv_shared_layers"},
          {"layer_embedding", "hidden_size_per_layer_input"}},
         0);
    if (flag("attention_k_eq_v")) {
      set("keys_are_values", 1);
      copy({{"global_kv_heads", "num_global_key_value_heads"}});
    }
    if (flag("use_double_wide_mlp") && size_or("num_kv_shared_layers", 0) > 0) {
      set("dense_layers", size("num_kv_shared_layers"));
      set("dense_feed_forward", 2 * size("intermediate_size"));
    }
    // Newer files list the global layers, each with the same two sizes.
    if (!has("per_layer_config") || config_["per_layer_config"].empty()) return;
    const json::Json global = config_["per_layer_config"].front();
    allow_only("per_layer_config", {global});
    if (!global.is_object()) refuse("this per_layer_config");
    config_.update(global);
    copy({{"global_head_size", "head_dim"}, {"global_kv_heads", "num_key_value_heads"}});
  }

  json::Json config_;
  std::int64_t layers_;
  Fields sizes_;
};

}  // namespace

Fields sizes_in_config(const json::Json& config) { return SizeReader{config}.read(); }

}  // namespace gpubench
