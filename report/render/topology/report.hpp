#pragma once

#include <string>

#include "core/result.hpp"
#include "report/render/format.hpp"

namespace gpubench {

/// What the `topology` command prints.
std::string render_topology(const Run& run, Verdict verdict, Format format);

}  // namespace gpubench
