#include "core/transformer.hpp"

#include <algorithm>

#include "core/units.hpp"

namespace gpubench {

std::span<const ModelSize> model_sizes() {
  using T = Transformer;
  // clang-format off
  static const std::vector<ModelSize> all{
      {"layers", &T::layers, 1}, {"hidden", &T::hidden, 1}, {"heads", &T::heads, 1},
      {"kv_heads", &T::kv_heads, 1}, {"head_size", &T::head_size, 1},
      {"feed_forward", &T::feed_forward, 1}, {"gated", &T::gated, 0, 1},
      {"experts", &T::experts, 1}, {"active_experts", &T::active_experts, 1},
      {"shared_feed_forward", &T::shared_feed_forward}, {"vocabulary", &T::vocabulary, 1},
      {"tied", &T::tied, 0, 1}, {"positions", &T::positions}, {"window", &T::window},
      {"window_layers", &T::window_layers}, {"dense_layers", &T::dense_layers},
      {"dense_feed_forward", &T::dense_feed_forward}, {"kv_rank", &T::kv_rank},
      {"query_rank", &T::query_rank}, {"rotary_size", &T::rotary_size},
      {"value_size", &T::value_size}, {"index_layers", &T::index_layers},
      {"index_heads", &T::index_heads}, {"index_size", &T::index_size},
      {"index_tokens", &T::index_tokens}, {"compressed_layers", &T::compressed_layers},
      {"output_groups", &T::output_groups}, {"output_rank", &T::output_rank},
      {"linear_layers", &T::linear_layers}, {"linear_key_heads", &T::linear_key_heads},
      {"linear_value_heads", &T::linear_value_heads}, {"linear_key_size", &T::linear_key_size},
      {"linear_value_size", &T::linear_value_size}, {"gated_attention", &T::gated_attention, 0, 1},
      {"global_head_size", &T::global_head_size}, {"global_kv_heads", &T::global_kv_heads},
      {"keys_are_values", &T::keys_are_values, 0, 1}, {"shared_kv_layers", &T::shared_kv_layers},
      {"layer_embedding", &T::layer_embedding}};
  // clang-format on
  return all;
}

std::vector<std::string> model_params() {
  std::vector<std::string> names;
  for (const ModelSize& size : model_sizes()) names.emplace_back(size.name);
  return names;
}

std::optional<Transformer> Transformer::from(const Fields& params) {
  Transformer it;
  for (const ModelSize& size : model_sizes()) {
    const std::optional<double> given = params.number(size.name);
    if (!given) continue;
    if (*given < static_cast<double>(size.least) || *given > 4 * max_model_size) return {};
    it.*size.member = static_cast<std::int64_t>(*given);
  }
  if (it.layers == 0 || it.hidden == 0 || it.heads == 0) return {};
  const auto assume = [](std::int64_t& size, std::int64_t usual) {
    if (size == 0) size = usual;
  };
  assume(it.kv_heads, it.heads);
  assume(it.head_size, it.hidden / it.heads);
  assume(it.value_size, it.head_size);
  assume(it.global_head_size, it.head_size);
  assume(it.global_kv_heads, it.kv_heads);
  assume(it.feed_forward, 4 * it.hidden);
  assume(it.dense_feed_forward, it.dense_layers > 0 ? 4 * it.hidden : 0);
  assume(it.experts, 1);
  assume(it.active_experts, 1);
  if (it.vocabulary == 0) {
    it.vocabulary = 50257;
    if (!params.number("tied")) it.tied = 1;
    if (!params.number("positions")) it.positions = 1024;
  }
  if (!params.number("window_layers")) it.window_layers = it.layers;
  it.window_layers = it.window == 0 ? 0 : std::min(it.window_layers, it.layers);
  return it.head_size > 0 ? std::optional{it} : std::nullopt;
}

std::string Transformer::obstacle_to(std::int64_t degree) const {
  const auto divides = [&](std::initializer_list<std::int64_t> sizes) {
    return std::ranges::all_of(sizes, [&](std::int64_t size) { return size % degree == 0; });
  };
  if (!divides({heads, linear_key_heads, linear_value_heads, output_groups})) {
    return "this degree does not divide the heads";
  }
  for (const std::int64_t shared : {kv_heads, global_kv_heads}) {
    if (shared % degree != 0 && degree % shared != 0) {
      return "this degree does not divide the key-value heads, and is no multiple of them";
    }
  }
  return divides({feed_forward, shared_feed_forward, dense_feed_forward})
             ? ""
             : "this degree does not divide the feed-forward size";
}

std::vector<std::int64_t> Transformer::degrees() const {
  std::vector<std::int64_t> found;
  for (std::int64_t degree = 1; degree <= heads; ++degree) {
    if (heads % degree == 0 && obstacle_to(degree).empty()) found.push_back(degree);
  }
  return found;
}

double Transformer::embedding_weights() const {
  const std::int64_t for_each_word = (tied != 0 ? 1 : 2) * hidden + layers * layer_embedding;
  return static_cast<double>(vocabulary) * static_cast<double>(for_each_word) +
         static_cast<double>(positions * hidden);
}

double Transformer::parameters() const {
  // Two norms in each layer and one at the end. As a rule, models with no gate have a bias in each
  // norm and each product. The few other vectors are under 0.1% of any published model.
  const std::int64_t norm = gated != 0 ? hidden : 2 * hidden;
  const std::int64_t biases =
      gated != 0 ? 0 : (heads + 2 * kv_heads) * head_size + feed_forward + 2 * hidden;
  double count = embedding_weights() + static_cast<double>(norm) +
                 static_cast<double>(layers) * static_cast<double>(2 * norm + biases);
  for (const WeightMatrix& it : matrices(1)) {
    count += it.elements() * static_cast<double>(it.experts);
  }
  return count;
}

std::string fault_in_model(const Fields& params) {
  const std::optional<Transformer> it = Transformer::from(params);
  if (!it || (params.find("head_size") == nullptr && it->hidden % it->heads != 0)) {
    return "heads must divide the hidden size";
  }
  if (it->heads % it->kv_heads != 0 || it->heads % it->global_kv_heads != 0) {
    return "the key-value heads must divide the heads";
  }
  if (std::max({it->dense_layers, it->window_layers + it->linear_layers, it->shared_kv_layers,
                it->index_layers + it->compressed_layers}) > it->layers) {
    return "more layers are of one kind than there are layers";
  }
  if (it->rotary_size > it->head_size) return "the rotary part is larger than a head";
  return it->active_experts > it->experts ? "more experts are active than there are" : "";
}

std::string format_parameters(double count) {
  return count < 999.5e6 ? format_number(count / 1e6) + "M" : format_number(count / 1e9) + "B";
}

}  // namespace gpubench
