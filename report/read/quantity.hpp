#pragma once

#include <optional>
#include <string_view>

#include "core/result.hpp"

namespace gpubench::imports {

/// What one of someone else's units is in ours.
struct Scale {
  Unit unit = Unit::count;
  double factor = 1;
};

/// "Gb/s", "Mbps" and their like, which people write for both bits and bytes.
bool may_mean_bits(std::string_view unit);

/// "MB/s", "GiB/s", "GBPS", "TFLOP/s", "Giop/s", "us" and their like. A prefix with no "i" is
/// decimal. Nothing for one that `may_mean_bits`.
std::optional<Scale> parse_unit(std::string_view text);

/// Whether a figure in one unit can stand for one in the other. FLOPS and OPS are used loosely.
bool converts(Unit from, Unit to);

/// "N/A", "--" and their like, which stand where there is no figure.
bool is_placeholder(std::string_view text);

/// Gives a case a figure that gpubench did not measure, in the case's unit, unless no hardware can
/// reach it. `printed` is for the reason.
void set_figure(Result& result, double value, std::string_view printed);

/// The same for what a tool printed, which may be no number at all. `factor` converts it.
void set_printed_figure(Result& result, std::string_view printed, double factor);

}  // namespace gpubench::imports
