#pragma once

#include "core/fields.hpp"
#include "core/json/mapping.hpp"

namespace gpubench {

/// The parameters of gemm.transformer, from a configuration that has all the keys of its class in
/// configs/model_types.json and no others. So a key's presence tells what the architecture has.
/// Throws UsageError.
Fields sizes_in_config(const json::Json& config);

}  // namespace gpubench
