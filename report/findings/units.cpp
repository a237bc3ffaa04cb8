// One slow or miscomputing multiprocessor among many.

#include "report/findings/units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "report/findings/rules.hpp"
#include "report/findings/trace.hpp"
#include "report/findings/warning.hpp"

namespace gpubench::findings {
namespace {

std::optional<Finding> miscomputing_units(const Result& result) {
  const std::string units = result.details.text("wrong_units");
  if (units.empty()) return std::nullopt;
  return warning(result.device, "wrong_unit", "Part of the chip is faulty: " + result.reason + ".",
                 "Trust no work from this card, and replace it.", {{"units", units}});
}

Finding even_units(const Result& result, const DeviceInfo& device,
                   const std::vector<UnitRate>& units) {
  const auto [slowest, fastest] = std::ranges::minmax(units, {}, &UnitRate::rate);
  const std::string seen =
      std::ssize(units) < device.compute_units
          ? fmt::format("Only {} of the {} multiprocessors were given work. They", units.size(),
                        device.compute_units)
          : fmt::format("All {} multiprocessors", units.size());
  return {result.device,
          "unit_map",
          Severity::detail,
          fmt::format("{} compute correctly, at {} to {} each.", seen,
                      format_figure(slowest.rate, result.unit),
                      format_figure(fastest.rate, result.unit)),
          {{"units", units.size()}, {"slowest_share", slowest.share}}};
}

Finding slow_units(const Result& result, std::vector<UnitRate> units) {
  const std::size_t all = units.size();
  std::erase_if(units, [](const UnitRate& it) { return !it.is_slow(); });
  const UnitRate slowest = std::ranges::min(units, {}, &UnitRate::rate);
  Finding finding = warning(
      result.device, "slow_unit",
      fmt::format(
          "Multiprocessor {} reaches {}, which is {} of the median of the card's {}{}.",
          whole(slowest.id), format_figure(slowest.rate, result.unit), percent(slowest.share), all,
          units.size() > 1 ? fmt::format(", and is the slowest of {} slow ones", units.size())
                           : ""),
      "Every kernel that fills the card can be held up by it. Reset the card and measure again, "
      "and "
      "replace it if the same multiprocessor is slow.",
      {{"unit", whole(slowest.id)}, {"share", slowest.share}});
  for (const UnitRate& unit : units) {
    finding.tables["units"].push_back({{"unit", whole(unit.id)}, {"share", unit.share}});
  }
  return finding;
}

}  // namespace

std::vector<UnitRate> unit_rates(const Result& result) {
  const std::span<const double> ids = column_of(result, "unit");
  const std::span<const double> rates = column_of(result, "rate");
  if (ids.empty() || ids.size() != rates.size() || !std::ranges::all_of(rates, is_usable)) {
    return {};
  }
  const double usual = median({rates.begin(), rates.end()});
  std::vector<UnitRate> units;
  units.reserve(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    units.push_back({ids[i], rates[i], rates[i] / usual});
  }
  return units;
}

std::vector<Finding> judge_units(const Run& run) {
  std::vector<Finding> found;
  for (const Result& result : run.results) {
    if (result.status == Status::wrong) {
      if (auto finding = miscomputing_units(result)) found.push_back(std::move(*finding));
    }
    if (result.status != Status::ok || result.benchmark != bench::compute_units) continue;
    const auto device = std::ranges::find(run.devices, result.device, &DeviceInfo::id);
    const std::vector<UnitRate> units = unit_rates(result);
    if (device == run.devices.end() || units.empty()) continue;
    found.push_back(std::ranges::any_of(units, &UnitRate::is_slow)
                        ? slow_units(result, units)
                        : even_units(result, *device, units));
  }
  return found;
}

}  // namespace gpubench::findings
