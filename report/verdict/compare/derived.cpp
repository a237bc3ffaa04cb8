#include "report/verdict/compare/derived.hpp"

#include "report/reference/table.hpp"
#include "report/verdict/compare/cases.hpp"
#include "report/verdict/compare/offers.hpp"
#include "report/verdict/compare/ratios.hpp"

namespace gpubench::compare {
namespace {

/// Zero unless every model that the name could mean has the same.
int tabled_gigabytes(const DeviceInfo& device) {
  const std::vector<const reference::Card*> cards = reference::table().candidates(device);
  const auto differs = [&](const reference::Card* it) {
    return it->memory_gb != cards.front()->memory_gb;
  };
  return cards.empty() || std::ranges::any_of(cards, differs) ? 0 : cards.front()->memory_gb;
}

Entry capacity_entry(const Column& column, std::deque<Result>& storage) {
  const DeviceInfo& first = *column.devices.front();
  if (!first.is_real_accelerator()) return {.gaps = {{.reason = "it has no memory of its own"}}};
  const double tabled = tabled_gigabytes(first);
  std::vector<const Result*> results;
  for (const DeviceInfo* device : column.devices) {
    Result result{.device = device->id, .better = Better::higher};
    if (device->memory_bytes > 0) {
      result.value = result.low = result.high = static_cast<double>(device->memory_bytes) / GiB;
    } else if (tabled > 0) {
      result.value = tabled;
      result.method = 0;
      result.source = published_source;
    }
    if (result.value) results.push_back(&storage.emplace_back(std::move(result)));
  }
  if (results.empty()) return {.gaps = {{.reason = "its memory size is not known"}}};
  return folded_entry(std::move(results), first);
}

/// The energy was counted over a load of its own, whose rate may differ from the timed one.
std::optional<double> rate_per_watt(const Result& result) {
  const double watts = result.details.number("watts").value_or(0);
  if (watts <= 0) return std::nullopt;
  const char* energy = result.unit == Unit::gigabytes ? "joules_per_byte" : "joules_per_operation";
  const double joules = result.details.number(energy).value_or(0);
  const double rate = joules > 0 ? 1e-9 / joules : result.value.value_or(0) / watts;
  return std::isnormal(rate) ? std::optional{rate} : std::nullopt;
}

Entry per_watt_entry(const Entry& rates, const Column& column, std::deque<Result>& storage) {
  std::vector<const Result*> results;
  for (const Result* rate : rates.results) {
    const std::optional<double> value = rate_per_watt(*rate);
    if (!value) continue;
    results.push_back(&storage.emplace_back(Result{.device = rate->device,
                                                   .params = rate->params,
                                                   .method = rate->method,
                                                   .source = rate->source,
                                                   .value = value}));
  }
  if (!rates.figure) return {.gaps = rates.gaps};
  if (results.empty()) {
    return {.gaps = {{.reason = "its power was not recorded, as the thorough profile does"}}};
  }
  Entry entry = folded_entry(std::move(results), *column.devices.front());
  entry.sizes = rates.sizes;
  return entry;
}

bool has_any_figure(const Case& it) {
  return std::ranges::any_of(it.entries,
                             [](const Entry& entry) { return entry.figure.has_value(); });
}

}  // namespace

std::optional<Case> capacity_case(const std::vector<Column>& columns, std::deque<Result>& storage) {
  Case it{
      .benchmark = std::string{memory_capacity}, .better = Better::higher, .derived_unit = "GiB"};
  for (const Column& column : columns) it.entries.push_back(capacity_entry(column, storage));
  return has_any_figure(it) ? std::optional{std::move(it)} : std::nullopt;
}

Grid rates_per_watt(const Grid& devices, std::deque<Result>& storage) {
  Grid grid;
  for (const Case& rate : devices.cases) {
    const bool is_rate =
        rate.unit == Unit::gigabytes || rate.unit == Unit::gigaflops || rate.unit == Unit::gigaops;
    if (!is_rate || rate.role == Role::one_implementation) continue;
    Case it{rate.benchmark, rate.setting, rate.unit, rate.better, rate.role, rate.key};
    it.derived_unit = name_of(rate.unit) + "/W";
    for (std::size_t i = 0; i < devices.columns.size(); ++i) {
      it.entries.push_back(per_watt_entry(rate.entries[i], devices.columns[i], storage));
    }
    if (has_any_figure(it)) grid.cases.push_back(std::move(it));
  }
  if (!grid.cases.empty()) grid.columns = devices.columns;
  take_ratios(grid);
  return grid;
}

}  // namespace gpubench::compare
