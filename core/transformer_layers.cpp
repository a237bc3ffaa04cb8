// What a model's layers hold and compute. The benchmark times these parts, and the estimator and
// the count of parameters add them up.

#include <algorithm>
#include <array>

#include "core/transformer.hpp"

namespace gpubench {
namespace {

using Matrices = std::vector<WeightMatrix>;

/// The layers with ordinary attention that have a window, or those that have none.
struct HeadGroup {
  std::string prefix;
  std::int64_t layers = 0;
  std::int64_t own_kv_layers = 0;  ///< Those that make keys and values of their own.
  std::int64_t kv_heads = 0;       ///< Past one for each device, they are copied and not split.
  std::int64_t head_size = 0;
  std::int64_t window = 0;
};

std::array<HeadGroup, 2> head_groups(const Transformer& it, std::int64_t degree) {
  const auto group = [&](const char* prefix, std::int64_t layers, std::int64_t kv_heads,
                         std::int64_t head_size, std::int64_t window) {
    // The kinds of layer alternate, so each has its share of those that reuse keys and values.
    const std::int64_t own = layers - layers * it.shared_kv_layers / it.layers;
    return HeadGroup{prefix,    layers, own, std::max<std::int64_t>(kv_heads / degree, 1),
                     head_size, window};
  };
  return {group("", it.window_layers, it.kv_heads, it.head_size, it.window),
          group(it.global_head_size == it.head_size ? "" : "global_",
                it.layers - it.window_layers - it.linear_layers, it.global_kv_heads,
                it.global_head_size, 0)};
}

Matrices ordinary_projections(const Transformer& it, std::int64_t degree) {
  Matrices all;
  for (const HeadGroup& group : head_groups(it, degree)) {
    const std::int64_t width = it.heads / degree * group.head_size;
    const std::int64_t queries = (it.gated_attention != 0 ? 2 : 1) * width;
    const bool has_values = it.keys_are_values == 0 || group.window > 0;
    const std::int64_t kv = (has_values ? 2 : 1) * group.kv_heads * group.head_size;
    all.push_back({group.prefix + "qkv", group.own_kv_layers, queries + kv, it.hidden});
    all.push_back({group.prefix + "query", group.layers - group.own_kv_layers, queries, it.hidden});
    all.push_back({group.prefix + "output", group.layers, it.hidden, width});
  }
  const std::int64_t keys = it.linear_key_heads / degree * it.linear_key_size;
  const std::int64_t values = it.linear_value_heads / degree * it.linear_value_size;
  all.push_back({"linear_input", it.linear_layers, 2 * (keys + values), it.hidden});
  all.push_back({"linear_output", it.linear_layers, it.hidden, values});
  all.push_back({"", it.linear_layers, 2 * it.linear_value_heads / degree, it.hidden});
  return all;
}

/// Every device has the whole of the projections down to the latent vectors, and of the indexer.
Matrices latent_projections(const Transformer& it, std::int64_t degree) {
  const std::int64_t heads = it.heads / degree;
  const std::int64_t query_inputs = it.query_rank > 0 ? it.query_rank : it.hidden;
  Matrices all{{"query", it.layers, heads * it.head_size, query_inputs},
               {"index_query", it.index_layers, it.index_heads * it.index_size, query_inputs}};
  if (it.output_groups == 0) {
    const std::int64_t expanded = heads * (it.head_size - it.rotary_size + it.value_size);
    all.insert(all.end(),
               {{"latent", it.layers, it.query_rank + it.kv_rank + it.rotary_size, it.hidden},
                {"kv", it.layers, expanded, it.kv_rank},
                {"output", it.layers, it.hidden, heads * it.value_size},
                {"", it.index_layers, it.index_size + it.index_heads, it.hidden}});
    return all;
  }
  // A compressor makes an entry and its gate, and twice over where its windows overlap.
  all.insert(all.end(),
             {{"latent", it.layers, it.query_rank + it.head_size, it.hidden},
              {"compress_4", it.index_layers, 4 * (it.head_size + it.index_size), it.hidden},
              {"compress_128", it.compressed_layers, 2 * it.head_size, it.hidden},
              {"output_groups", it.layers, it.output_rank, heads * it.head_size},
              {"output", it.layers, it.hidden, it.output_groups / degree * it.output_rank}});
  return all;
}

}  // namespace

std::vector<WeightMatrix> Transformer::matrices(std::int64_t degree) const {
  const bool is_latent = kv_rank > 0 || output_groups > 0;
  Matrices all = (is_latent ? latent_projections : ordinary_projections)(*this, degree);
  // Serving frameworks join the gate's matrix and the up matrix into one.
  const auto add_feed_forward = [&](const std::string& prefix, std::int64_t count,
                                    std::int64_t size, std::int64_t copies, std::int64_t active) {
    const std::int64_t width = size / degree;
    all.push_back({prefix + "up", count, (gated != 0 ? 2 : 1) * width, hidden, copies, active});
    all.push_back({prefix + "down", count, hidden, width, copies, active});
  };
  add_feed_forward("", layers - dense_layers, feed_forward, experts, active_experts);
  add_feed_forward("shared_", layers - dense_layers, shared_feed_forward, 1, 1);
  add_feed_forward("dense_", dense_layers, dense_feed_forward, 1, 1);
  if (experts > 1) all.push_back({"", layers - dense_layers, experts, hidden});  // The router.
  all.push_back({"", layers, 3 * layer_embedding, hidden});
  std::erase_if(all, [](const WeightMatrix& it) { return it.elements() <= 0; });
  return all;
}

std::vector<Attention> Transformer::attention(std::int64_t degree, std::int64_t sequence) const {
  std::vector<Attention> all;
  const auto add = [&](const std::string& prefix, std::int64_t count, std::int64_t key,
                       std::int64_t value, std::int64_t cached, std::int64_t kept,
                       std::int64_t most_attended = 0) {
    all.push_back({prefix, count, heads / degree, key, value, static_cast<double>(cached), kept,
                   most_attended > 0 ? std::min(kept, most_attended) : kept});
  };
  std::int64_t indexed = sequence;
  if (output_groups > 0) {
    indexed = sequence / 4;
    add("", window_layers, head_size, head_size, head_size, std::min(window, sequence));
    add("sparse_", index_layers, head_size, head_size, head_size, indexed, index_tokens);
    add("compressed_", compressed_layers, head_size, head_size, head_size, sequence / 128);
  } else if (kv_rank > 0) {
    add("", layers, head_size, value_size, kv_rank + rotary_size, sequence, index_tokens);
  } else {
    for (const HeadGroup& it : head_groups(*this, degree)) {
      const std::int64_t kept = it.window > 0 ? std::min(it.window, sequence) : sequence;
      add(it.prefix, it.layers, it.head_size, it.head_size, 2 * it.kv_heads * it.head_size, kept);
      all.back().cached *= static_cast<double>(it.own_kv_layers) /
                           static_cast<double>(std::max<std::int64_t>(it.layers, 1));
    }
  }
  add("index_", index_layers, index_size, 0, index_size, indexed);
  all.back().heads = index_heads;
  // The state is in fp32, so each of its numbers counts as two of a cache's.
  const std::int64_t state_rows = linear_value_heads / degree * linear_key_size;
  add("", linear_layers, 0, 0, 2 * linear_value_size, state_rows);
  std::erase_if(all, [](const Attention& it) { return it.layers <= 0 || it.kept == 0; });
  return all;
}

}  // namespace gpubench
