#include "report/findings/inference.hpp"
#include "report/findings/offload.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace gpubench::findings {
namespace {

double weight_bytes(const Workload& work) {
  const auto block = static_cast<double>(scale_block_of(work.type));
  return static_cast<double>(bit_width_of(work.type)) / 8 + (block > 0 ? 1 / block : 0);
}

/// Beside narrower weights, frameworks keep embeddings, activations and the KV cache in 16 bits.
double activation_bytes(const Workload& work) { return std::max(weight_bytes(work), 2.0); }

/// Nanoseconds by bytes, over so many cards like this one. A result belongs to its rank 0, and so
/// may be another card's. Frameworks use NCCL, so its figures go before any others.
Timings all_reduce_times(const DeviceAnalysis& analysis, double ranks) {
  std::map<bool, Timings> by_nccl;
  for (const Result& it : analysis.run().results) {
    if (it.benchmark != bench::collective_all_reduce || !has_usable_figure(it)) continue;
    const DeviceInfo& first = analysis.run().device(it.device);
    const double bytes = usable_number(it.params, param::bytes);
    if (it.params.number(param::ranks) != ranks || bytes < 1 ||
        first.name != analysis.device().name) {
      continue;
    }
    // The value is bus bandwidth, which counts 2 (n - 1) / n of the bytes.
    by_nccl[it.params.text(param::impl) == "nccl"].emplace(
        bytes, bytes * 2 * (ranks - 1) / ranks / it.value.value_or(1));
  }
  return by_nccl.empty() ? Timings{} : by_nccl.rbegin()->second;
}

/// Below the measured sizes, only one that is all latency, or all bandwidth, tells of another.
bool covers(const Timings& times, double bytes) {
  return !times.empty() &&
         (times.begin()->first <= std::max(bytes, latency_bound_bytes) || bytes >= 16 * MiB);
}

/// The bus bandwidth that so many cards are likely to reach. Zero when no figure tells.
double likely_bus_bandwidth(const DeviceAnalysis& analysis, double ranks) {
  double reduced = 0;
  for (const Measurement& it : analysis.headlines(bench::collective_all_reduce)) {
    reduced = std::max(reduced, it.value);
  }
  double slowest_peer = 0;
  for (const Measurement& it : analysis.headlines(bench::transfer_peer)) {
    if (!setting::direct_one_way().with(it.result->params).includes(setting::direct_one_way())) {
      continue;
    }
    if (slowest_peer == 0 || it.value < slowest_peer) slowest_peer = it.value;
  }
  // In a mesh, fewer cards have fewer links to share the work.
  if (reduced > 0 && slowest_peer > 0) return std::min(reduced, slowest_peer * (ranks - 1));
  if (reduced + slowest_peer > 0) return reduced + slowest_peer;
  // Through the host, each byte crosses two links.
  return host_copy_rate(analysis, bench::transfer_h2d) / 2;
}

/// Of a small all-reduce. NVIDIA's tables for NCCL (github.com/ai-dynamo/aiconfigurator) have 7 to
/// 11 us for two cards, 10 to 16 for four and 16 to 33 for eight, over NVLink and PCIe alike.
double likely_all_reduce_latency(double ranks) { return 5e3 + 2.5e3 * ranks; }

std::optional<Pass> with_all_reduces(Pass pass, const DeviceAnalysis& analysis,
                                     const Workload& work, double ranks) {
  if (ranks == 1) return pass;
  const double bytes =
      pass.tokens * static_cast<double>(work.model.hidden) * activation_bytes(work);
  const Timings times = all_reduce_times(analysis, ranks);
  pass.is_all_reduce_measured = covers(times, bytes);
  double one_ns = 0;
  if (pass.is_all_reduce_measured) {
    one_ns = transfer_time(times, bytes);
  } else {
    const double bandwidth = times.empty() ? likely_bus_bandwidth(analysis, ranks)
                                           : 2 * (ranks - 1) / ranks / time_at(times, 1);
    if (bandwidth == 0) return std::nullopt;
    one_ns = likely_all_reduce_latency(ranks) + bytes * 2 * (ranks - 1) / ranks / bandwidth;
  }
  // Each layer sums its tokens' activations twice: after the attention, and at its end.
  pass.all_reduce_ns = 2 * static_cast<double>(work.model.layers) * one_ns;
  return pass;
}

/// The bytes of the layers' weights that so many tokens pass through, on each device.
double weights_used(const Workload& work, std::int64_t degree, double tokens) {
  double elements = 0;
  for (const WeightMatrix& it : work.model.matrices(degree)) {
    // How many different experts the tokens choose, when they choose at random.
    const auto experts = static_cast<double>(it.experts);
    const double passed_over = 1 - static_cast<double>(it.active) / experts;
    elements += it.elements() * experts * (1 - std::pow(passed_over, tokens));
  }
  return elements * weight_bytes(work);
}

std::vector<Attention> attention_of(const Workload& work, std::int64_t degree) {
  return work.model.attention(degree, whole(work.sequence));
}

double cache_bytes(const Workload& work, std::int64_t degree, std::int64_t Attention::* tokens) {
  double numbers = 0;
  for (const Attention& it : attention_of(work, degree)) {
    numbers += static_cast<double>(it.layers) * static_cast<double>(it.*tokens) * it.cached;
  }
  return work.batch * numbers * activation_bytes(work);
}

}  // namespace

std::optional<Workload> Workload::from(const Fields& setting) {
  const std::optional<Transformer> model = Transformer::from(setting);
  const std::optional<NumberType> type = from_name<NumberType>(setting.text(param::type));
  const double sequence = usable_number(setting, param::sequence);
  const double batch = usable_number(setting, param::batch);
  if (!model || !type || sequence < 1 || batch < 1 || !fault_in_model(setting).empty()) {
    return std::nullopt;
  }
  return Workload{*model, *type, sequence, batch};
}

std::string Footprint::text() const {
  return size_text(weights()) + " of weights and " + size_text(kv_cache) + " of KV cache";
}

Footprint footprint_of(const Workload& work, std::int64_t degree) {
  return {.layers = weights_used(work, degree, INFINITY),
          .embeddings =
              work.model.embedding_weights() * activation_bytes(work) / static_cast<double>(degree),
          .kv_cache = cache_bytes(work, degree, &Attention::kept)};
}

std::optional<std::int64_t> lowest_fitting_degree(const Workload& work, double memory_bytes) {
  for (const std::int64_t degree : work.model.degrees()) {
    if (footprint_of(work, degree).total() <= usable_memory_share * memory_bytes) return degree;
  }
  return std::nullopt;
}

double prefill_operations(const Workload& work, std::int64_t degree) {
  double for_each_token = 0;
  for (const WeightMatrix& it : work.model.matrices(degree)) {
    for_each_token += it.elements() * static_cast<double>(it.active);
  }
  for (const Attention& it : attention_of(work, degree)) {
    for_each_token += static_cast<double>(it.layers * it.heads) * static_cast<double>(it.attended) *
                      static_cast<double>(it.key_size + it.value_size);
  }
  return 2 * for_each_token * work.batch * work.sequence;
}

Inference estimate_inference(const DeviceAnalysis& analysis, const Workload& work,
                             std::int64_t degree, double products_ns, double memory_rate) {
  const auto ranks = static_cast<double>(degree);
  const auto pass = [&](double tokens, double device_ns) {
    return with_all_reduces({tokens, device_ns}, analysis, work, ranks);
  };
  const double prompts = work.batch * work.sequence;
  if (memory_rate == 0) return {pass(prompts, products_ns)};
  // Either pass reads the output matrix once, for the last token of each sequence.
  const double output_ns = static_cast<double>(work.model.vocabulary * work.model.hidden) *
                           activation_bytes(work) / ranks / memory_rate;
  const double step_bytes =
      weights_used(work, degree, work.batch) + cache_bytes(work, degree, &Attention::attended);
  // A short prompt is bound by the memory. A large batch is bound by arithmetic, and then costs as
  // much for each token as prefill does.
  const double prefill_ns =
      std::max(weights_used(work, degree, prompts) / memory_rate, products_ns);
  const double step_ns = std::max(step_bytes / memory_rate, products_ns / work.sequence);
  return {pass(prompts, prefill_ns + output_ns), pass(work.batch, step_ns + output_ns)};
}

}  // namespace gpubench::findings
