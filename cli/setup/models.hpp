#pragma once

#include <filesystem>
#include <string>

#include "cli/setup/profile.hpp"
#include "report/read/model_config.hpp"

/// What `--set model=` and `--model` stand for.
namespace gpubench {

/// A preset, a Hugging Face config.json, or a folder that holds one. Throws UsageError.
ModelConfig model_named(const std::string& name);

/// Its sizes, as parameters of gemm.transformer.
TypedSettings model_settings(const std::string& name_or_path);

/// The file that such a path leads to.
std::filesystem::path model_file(const std::string& path);

/// Whether a size is set, so that a model's name would no longer be true.
bool resizes_model(const TypedSettings& settings);

}  // namespace gpubench
