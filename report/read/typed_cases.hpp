#pragma once

#include "core/result.hpp"

namespace gpubench {

/// A case as someone typed it.
struct TypedCase {
  std::string benchmark;
  Fields params;                   ///< All are text.
  std::vector<std::string> words;  ///< Values without a name: "pinned", "256 MiB".
  Unit unit = Unit::count;
  int cards = 0;  ///< In the machine, where the sheet says so.
};

/// The catalogue's form of a typed case: its parameters, sweep, unit and direction, and a caveat
/// for what was assumed. What a sheet leaves out is as gpubench would choose it for a large GPU, so
/// that the figure pairs with a headline. A benchmark of the user's own is taken as it is typed.
/// Throws UsageError with the cause.
Result catalogue_case(const TypedCase& typed);

}  // namespace gpubench
