#include "cli/fleet_expectations.hpp"

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/input_file.hpp"
#include "report/read/quantity.hpp"

namespace gpubench {
namespace {

/// "25Gbit/s", in GB/s.
double network_rate_in(const std::string& text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const double number = parse_number(text.substr(0, digits)).value_or(0);
  const std::optional<imports::Scale> scale = imports::parse_unit(trim(text.substr(digits)));
  if (number <= 0 || !scale || scale->unit != Unit::gigabytes) {
    throw UsageError{"--expect network takes a rate with its unit, such as network=400Gbit/s."};
  }
  return number * scale->factor;
}

}  // namespace

void add_fleet_expectation(const std::string& argument, fleet::ReviewOptions& asked) {
  if (constexpr std::string_view key = "network="; argument.starts_with(key)) {
    asked.network_rate = network_rate_in(argument.substr(key.size()));
    return;
  }
  std::error_code absent;
  const bool is_file =
      contains(argument, "/") || std::filesystem::is_regular_file(argument, absent);
  fleet::Hosts named = fleet::expand_hostlist(is_file ? read_text_file(argument) : argument);
  if (named.empty()) throw UsageError{"--expect '" + argument + "' names no node."};
  asked.expected.merge(named);
}

}  // namespace gpubench
