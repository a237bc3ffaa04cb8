#pragma once

#include <string>
#include <string_view>

#include "core/fields.hpp"

namespace gpubench {

struct ModelConfig {
  std::string family;  ///< Its `model_type`.
  Fields sizes;        ///< As parameters of gemm.transformer.
  bool is_quantised = false;
};

/// A Hugging Face config.json. Throws UsageError for an architecture that `Transformer` cannot
/// describe, and for a size that is missing or wrong.
ModelConfig parse_model_config(std::string_view text);

}  // namespace gpubench
