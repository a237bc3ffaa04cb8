#pragma once

#include <span>

#include <functional>
#include "core/result.hpp"

namespace gpubench {

/// Several machines as one run, for a format that holds one. Each device's id starts with its
/// machine's name: "node7/cuda:0". One machine stays as it is.
Run merged(std::span<const Run> machines, const std::string& name);

/// Adds what was recorded of `part` to `whole`, in which its devices have the ids that `id_of`
/// gives.
void add_recorded(Run& whole, const Run& part,
                  const std::function<std::string(const std::string&)>& id_of);

}  // namespace gpubench
