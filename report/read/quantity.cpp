#include "report/read/quantity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/names.hpp"
#include "core/text.hpp"

namespace gpubench::imports {
namespace {

struct NamedScale {
  std::string_view name;
  Scale scale;
};

/// Rates are of one byte or operation, and take a prefix.
constexpr std::array rate_units{
    NamedScale{"b", {Unit::gigabytes}},          NamedScale{"byte", {Unit::gigabytes}},
    NamedScale{"bit", {Unit::gigabytes, 0.125}}, NamedScale{"flop", {Unit::gigaflops}},
    NamedScale{"op", {Unit::gigaops}},           NamedScale{"iop", {Unit::gigaops}}};

constexpr std::array other_units{NamedScale{"ns", {Unit::nanoseconds}},
                                 NamedScale{"nsec", {Unit::nanoseconds}},
                                 NamedScale{"us", {Unit::nanoseconds, 1e3}},
                                 NamedScale{"usec", {Unit::nanoseconds, 1e3}},
                                 NamedScale{"\u00B5s", {Unit::nanoseconds, 1e3}},
                                 NamedScale{"\u03BCs", {Unit::nanoseconds, 1e3}},
                                 NamedScale{"ms", {Unit::nanoseconds, 1e6}},
                                 NamedScale{"msec", {Unit::nanoseconds, 1e6}},
                                 NamedScale{"s", {Unit::nanoseconds, 1e9}},
                                 NamedScale{"sec", {Unit::nanoseconds, 1e9}},
                                 NamedScale{"cycles", {Unit::cycles}},
                                 NamedScale{"x", {Unit::ratio}},
                                 NamedScale{"\u00D7", {Unit::ratio}},
                                 NamedScale{"count", {Unit::count}}};

constexpr std::array<std::pair<std::string_view, double>, 10> unit_prefixes{{{"", 1},
                                                                             {"k", 1e3},
                                                                             {"m", 1e6},
                                                                             {"g", 1e9},
                                                                             {"t", 1e12},
                                                                             {"p", 1e15},
                                                                             {"ki", 0x1p10},
                                                                             {"mi", 0x1p20},
                                                                             {"gi", 0x1p30},
                                                                             {"ti", 0x1p40}}};

/// Of a rate without its "per second".
std::optional<Scale> rate_scale(std::string_view amount) {
  for (const auto& [prefix, size] : unit_prefixes) {
    if (!amount.starts_with(prefix)) continue;
    const auto* rate =
        std::ranges::find(rate_units, amount.substr(prefix.size()), &NamedScale::name);
    if (rate != rate_units.end()) return Scale{rate->scale.unit, rate->scale.factor * size / 1e9};
  }
  return std::nullopt;
}

/// Several times what any hardware reaches. Tools print more when nothing was copied or computed.
double plausible_maximum(const Result& result) {
  if (result.unit != Unit::gigabytes) return 1e12;
  const std::string& name = result.benchmark;
  if (name == bench::transfer_h2d || name == bench::transfer_d2h ||
      name == bench::transfer_duplex) {
    return 4e3;
  }
  return name == bench::memory_cache || name == bench::memory_shared ? 1e7 : 1e5;
}

}  // namespace

bool may_mean_bits(std::string_view unit) {
  const std::string name = replace_all(std::string{unit}, " ", "");
  const std::size_t letter = name.find_first_not_of("KMGTPi");
  if (letter == 0 || letter == std::string::npos || name[letter] != 'b') return false;
  const std::string rest = lower_case(name.substr(letter));
  return !rest.starts_with("bit") && !rest.starts_with("byte");
}

std::optional<Scale> parse_unit(std::string_view text) {
  if (may_mean_bits(text)) return std::nullopt;
  const std::string name = replace_all(lower_case(trim(text)), " ", "");
  const auto* other = std::ranges::find(other_units, name, &NamedScale::name);
  if (other != other_units.end()) return other->scale;
  for (const std::string_view per_second : {"/s", "/sec", "s/s", "s/sec", "ps", "s"}) {
    if (!name.ends_with(per_second)) continue;
    const auto scale =
        rate_scale(std::string_view{name}.substr(0, name.size() - per_second.size()));
    if (scale) return scale;
  }
  return std::nullopt;
}

bool converts(Unit from, Unit to) {
  const auto is_arithmetic = [](Unit unit) {
    return unit == Unit::gigaflops || unit == Unit::gigaops;
  };
  return from == to || (is_arithmetic(from) && is_arithmetic(to));
}

bool is_placeholder(std::string_view text) {
  constexpr std::array<std::string_view, 13> words{
      "", "-", "--", "---", "\u2013", "\u2014", "?", "n/a", "#n/a", "n.a.", "na", "none", "null"};
  return std::ranges::count(words, lower_case(trim(text))) > 0;
}

void set_figure(Result& result, double value, std::string_view printed) {
  if (value > 0 && value <= plausible_maximum(result)) {
    // Twelve digits, so that 7755.5 MB/s does not become 7.755500000000001 GB/s.
    result.value = parse_number(fmt::format("{:.12g}", value)).value_or(value);
    return;
  }
  result.reject(
      Status::implausible,
      fmt::format("{} gives {}, which is {}", result.source, excerpt(printed),
                  value > 0 ? "beyond any hardware: the work was not done" : "not above zero"));
}

void set_printed_figure(Result& result, std::string_view printed, double factor) {
  const std::optional<double> number = parse_number(printed);
  // Only a small copy's rate is rounded to zero.
  const bool is_large_copy = result.unit == Unit::gigabytes &&
                             result.params.number(param::bytes).value_or(GiB) >= 16 * MiB;
  if (number == 0.0 && is_large_copy) {
    result.reject(Status::error, fmt::format("{} gives {}, so nothing was copied", result.source,
                                             excerpt(printed)));
  } else if (number) {
    set_figure(result, *number * factor, printed);
  } else if (is_placeholder(printed)) {
    result.reject(Status::skipped, result.source + " gives no figure");
  } else {
    result.reject(Status::error,
                  fmt::format("{} gives {} in place of a figure", result.source, excerpt(printed)));
  }
}

}  // namespace gpubench::imports
