#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/number_type.hpp"
#include "core/transformer.hpp"
#include "report/findings/analysis.hpp"

/// What serving a model costs at each tensor-parallel degree. docs/models.md gives the formulas.
namespace gpubench::findings {

/// A model, and what it is asked to do.
struct Workload {
  Transformer model;
  NumberType type = NumberType::bf16;
  double sequence = 0;
  double batch = 0;

  /// From a setting of gemm.transformer. Nothing when that is incomplete.
  static std::optional<Workload> from(const Fields& setting);
};

/// In bytes, on each device.
struct Footprint {
  double layers = 0;
  double embeddings = 0;
  double kv_cache = 0;

  double weights() const { return layers + embeddings; }
  double total() const { return weights() + kv_cache; }
  /// "131 GiB of weights and 640 MiB of KV cache".
  std::string text() const;
};

Footprint footprint_of(const Workload& work, std::int64_t degree);

/// The share of a device's memory that weights and KV cache may take, as in vLLM. The rest is for
/// activations and the driver.
constexpr double usable_memory_share = 0.9;

/// The lowest degree at which the work fits devices with so many bytes, however many that takes.
std::optional<std::int64_t> lowest_fitting_degree(const Workload& work, double memory_bytes);

/// Those of one device's products in all the layers, as it reads the batch's prompts.
double prefill_operations(const Workload& work, std::int64_t degree);

/// One pass through the model.
struct Pass {
  double tokens = 0;
  double device_ns = 0;
  double all_reduce_ns = 0;
  bool is_all_reduce_measured = true;  ///< Otherwise its time follows from a link's rate.

  double nanoseconds() const { return device_ns + all_reduce_ns; }
  double tokens_per_second() const { return tokens * 1e9 / nanoseconds(); }
  double communication_share() const { return all_reduce_ns / nanoseconds(); }
};

/// A pass is missing where nothing tells what its communication costs, since its rate would then be
/// too high. Decode also needs the memory's bandwidth.
struct Inference {
  std::optional<Pass> prefill;
  std::optional<Pass> decode;
};

/// `products_ns` is the time of those products, and `memory_rate` is in GB/s, or zero if unknown.
Inference estimate_inference(const DeviceAnalysis& analysis, const Workload& work,
                             std::int64_t degree, double products_ns, double memory_rate);

}  // namespace gpubench::findings
