#pragma once

#include <optional>
#include <string_view>

#include "report/read/typed_cases.hpp"

namespace gpubench::imports {

/// Reads numbers with a decimal point or comma, and with marks between thousands.
class NumberStyle {
 public:
  /// Learns from a number that can be read only one way, such as "55,2".
  void learn(std::string_view cell);

  /// "1,234" and "1.234" are read only where their mark is known to be the sheet's decimal one, as
  /// the point is when `has_points`. Throws UsageError with the cause.
  double read(std::string_view cell, bool has_points) const;

 private:
  bool saw_point_ = false;
  bool saw_comma_ = false;
};

/// Parameters as people write them: "type=fp16, n = 8192", "pinned; bytes=256 MiB".
void read_typed_params(std::string_view cell, TypedCase& typed);

/// The inverse of `Value::text`.
Value exported_value(const std::string& text);

/// Parameters as `to_string` writes them. Throws UsageError.
Fields read_exported_params(std::string_view cell);

}  // namespace gpubench::imports
