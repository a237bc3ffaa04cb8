#pragma once

#include "core/result.hpp"

/// A headline hides what a driver adds to each call: 2 ms is nothing to a copy of 256 MiB on a slow
/// link, and ruins one of 4 KiB. So the gate also holds one small size of each copy.
namespace gpubench::gate {

/// A small copy times the host's side of a call, which varies more than a link's rate does. It can
/// have two speeds, a factor of three apart, and keep to either for several runs. So neither a few
/// slow figures of one nor a few that agree show that a baseline was disturbed.
constexpr double small_copy_tolerance = 0.1;

/// The detail that tells such a case from a point of a sweep.
constexpr const char* small_copy_mark = "small_copy";

/// Marks the copies of 4 KiB that a run has, apart from those that kernels make.
void mark_small_copies(Run& run);
bool is_small_copy(const Result& result);

/// Adds a marked small copy for each headline copy of a plan that lacks one. Between peers, that is
/// for one copy from each device.
void plan_small_copies(Run& planned);

}  // namespace gpubench::gate
