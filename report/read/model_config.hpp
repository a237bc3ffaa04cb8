#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fields.hpp"
#include "core/number_type.hpp"

namespace gpubench {

struct ModelConfig {
  std::string family;  ///< The `model_type` of its language model.
  Fields sizes;        ///< As parameters of gemm.transformer.
  bool is_quantised = false;
  std::optional<NumberType> weight_type;  ///< One as wide as its quantised weights, where known.
  bool has_encoder = false;               ///< For images or sound. The sizes leave it out.
  std::vector<std::string> assumed;       ///< The main sizes that the file leaves to its class.
};

/// A Hugging Face config.json. Throws UsageError for an architecture that `Transformer` cannot
/// describe, and for a size that is missing or wrong.
ModelConfig parse_model_config(std::string_view text);

}  // namespace gpubench
