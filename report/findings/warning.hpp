#pragma once

#include <string>

#include "core/result.hpp"

namespace gpubench::findings {

/// A finding that says what was seen and then what to do. Its data has each of the two apart.
inline Finding warning(std::string device, std::string id, const std::string& seen,
                       const std::string& next_step, Fields data = {}) {
  data.set("seen", seen);
  data.set("next_step", next_step);
  return {std::move(device), std::move(id), Severity::warning, seen + " " + next_step,
          std::move(data)};
}

}  // namespace gpubench::findings
