#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/fields.hpp"

namespace gpubench {

struct ListedShape {
  Fields sides;                    ///< `m`, `n` and `k`.
  std::vector<std::string> names;  ///< From the column `name`, where there is one.
  int rows = 0;                    ///< How often the sheet lists it.
};

/// The products that a sheet lists in its columns `m`, `n` and `k`, each once. Throws UsageError
/// with the line and the column.
std::vector<ListedShape> parse_shapes(std::string_view text);

}  // namespace gpubench
