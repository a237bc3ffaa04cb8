#pragma once

#include <optional>
#include <string_view>

#include "core/verdict.hpp"

/// Errors of CUDA and NCCL that name their own cause, whether the doctor meets one or a log shows
/// it.
namespace gpubench {

/// The problem that `message` tells of, with the message as what was seen.
std::optional<Problem> known_error_in(std::string_view message);

/// The same for the number that CUDA fails to start with. What was seen is left empty.
std::optional<Problem> known_cuda_error(int start_error);

}  // namespace gpubench
