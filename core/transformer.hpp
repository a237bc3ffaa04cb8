#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/names.hpp"

namespace gpubench {

/// No size may be larger, which keeps every count far from overflow.
constexpr std::int64_t max_model_size = 1 << 20;

/// One device's share of a matrix of weights that some of the layers have.
struct WeightMatrix {
  std::string label;  ///< Empty for one that is too small or narrow to be worth timing.
  std::int64_t layers = 0;
  std::int64_t outputs = 0;
  std::int64_t inputs = 0;
  std::int64_t experts = 1;  ///< Each has such a matrix ...
  std::int64_t active = 1;   ///< ... and a token passes through so many of them.

  /// Of one expert, in all those layers.
  double elements() const {
    return static_cast<double>(layers) * static_cast<double>(outputs) * static_cast<double>(inputs);
  }
};

/// One device's share of the attention that some of the layers have.
struct Attention {
  std::string prefix;  ///< Of its products' labels.
  std::int64_t layers = 0;
  std::int64_t heads = 0;
  std::int64_t key_size = 0;
  std::int64_t value_size = 0;
  double cached = 0;          ///< The numbers that a layer keeps of each token that it keeps.
  std::int64_t kept = 0;      ///< Tokens of a sequence.
  std::int64_t attended = 0;  ///< Those of them that a query reads.
};

/// A decoder-only transformer. Zero stands for a part that it does not have.
struct Transformer {
  std::int64_t layers = 0;
  std::int64_t hidden = 0;
  std::int64_t heads = 0;
  std::int64_t kv_heads = 0;  ///< Fewer than `heads` with grouped-query attention.
  std::int64_t head_size = 0;
  std::int64_t feed_forward = 0;  ///< Of one expert, where there are several.
  std::int64_t gated = 0;         ///< Three feed-forward matrices instead of two, as in SwiGLU.
  std::int64_t experts = 0;
  std::int64_t active_experts = 0;       ///< For each token.
  std::int64_t shared_feed_forward = 0;  ///< Of an expert that every token passes through.
  std::int64_t dense_layers = 0;         ///< Those with `dense_feed_forward` in place of all that.
  std::int64_t dense_feed_forward = 0;
  std::int64_t vocabulary = 0;
  std::int64_t tied = 0;           ///< The input embedding is also the output matrix.
  std::int64_t positions = 0;      ///< Learned position embeddings. Rotary ones have no weights.
  std::int64_t window = 0;         ///< The most tokens that sliding-window attention looks back.
  std::int64_t window_layers = 0;  ///< How many of the layers have such a window.

  // Latent attention (DeepSeek-V2) caches one short vector for all heads, and their rotary part.
  std::int64_t kv_rank = 0;
  std::int64_t query_rank = 0;
  std::int64_t rotary_size = 0;
  std::int64_t value_size = 0;
  // In sparse attention (DeepSeek-V3.2) an indexer picks the `index_tokens` that a query reads.
  std::int64_t index_layers = 0;
  std::int64_t index_heads = 0;
  std::int64_t index_size = 0;
  std::int64_t index_tokens = 0;
  // Compressed attention (DeepSeek-V4) has a window in every layer. Beyond it, `index_layers` keep
  // one entry for every 4 tokens, and `compressed_layers` one for every 128.
  std::int64_t compressed_layers = 0;
  std::int64_t output_groups = 0;
  std::int64_t output_rank = 0;
  // Linear attention (Gated DeltaNet, in Qwen3-Next) keeps a state of fixed size, and no tokens.
  std::int64_t linear_layers = 0;
  std::int64_t linear_key_heads = 0;
  std::int64_t linear_value_heads = 0;
  std::int64_t linear_key_size = 0;
  std::int64_t linear_value_size = 0;
  std::int64_t gated_attention = 0;  ///< The other layers' queries come with a gate of their size.
  // Gemma 4. Its global layers are those with no window.
  std::int64_t global_head_size = 0;
  std::int64_t global_kv_heads = 0;
  std::int64_t keys_are_values = 0;   ///< In the global layers.
  std::int64_t shared_kv_layers = 0;  ///< They read an earlier layer's keys and values.
  std::int64_t layer_embedding = 0;   ///< The size of a word's own embedding for each layer.

  /// What a case leaves out is as in GPT-2. Nothing when a size is missing or out of range.
  static std::optional<Transformer> from(const Fields& params);

  /// Why it cannot be split over so many devices. Empty when it can.
  std::string obstacle_to(std::int64_t degree) const;
  /// All those that it can be split over, from 1 up.
  std::vector<std::int64_t> degrees() const;

  /// Split as in Megatron-LM: by heads in the attention, and by columns and then rows after it.
  std::vector<WeightMatrix> matrices(std::int64_t degree) const;
  std::vector<Attention> attention(std::int64_t degree, std::int64_t sequence) const;
  double embedding_weights() const;
  /// Of the whole model, with its embeddings and every expert.
  double parameters() const;

  bool operator==(const Transformer&) const = default;
};

/// A parameter of gemm.transformer that says which model a case is about.
struct ModelSize {
  const char* name;
  std::int64_t Transformer::* member;
  std::int64_t least = 0;
  std::int64_t most = max_model_size;
};
std::span<const ModelSize> model_sizes();
/// Their names.
std::vector<std::string> model_params();

/// Why these parameters make no model. Empty when they do.
std::string fault_in_model(const Fields& params);

/// "135M", "8.03B".
std::string format_parameters(double count);

}  // namespace gpubench
