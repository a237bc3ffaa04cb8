#include "report/read/result_row.hpp"

#include <fmt/core.h>

#include <algorithm>
#include "core/lists.hpp"
#include "core/result_file.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/read/device_kind.hpp"
#include "report/read/lines.hpp"
#include "report/read/typed_cases.hpp"

namespace gpubench::imports {
namespace {

Conditions conditions_in(const Cells& cells) {
  const auto whole = [&](Column column, std::string_view text) {
    // pandas saves a column of whole numbers as "2.0" when some of its cells are empty.
    if (text.ends_with(".0")) text.remove_suffix(2);
    const std::optional<std::int64_t> number = parse_whole(text);
    if (!number && !text.empty()) cells.refuse(column, excerpt(text) + " is not a whole number");
    return number;
  };
  Conditions conditions{
      .ecc_corrected = whole(Column::ecc_corrected, cells.text(Column::ecc_corrected)),
      .ecc_uncorrected = whole(Column::ecc_uncorrected, cells.text(Column::ecc_uncorrected))};
  const std::string xids = cells.text(Column::xids);
  for (const std::string_view xid : words_of(xids)) {
    conditions.xids.push_back(whole(Column::xids, xid).value_or(0));
  }
  return conditions;
}

Fields details_in(const Cells& cells) {
  Fields details;
  for (const Column column : detail_columns) {
    const std::string text = cells.text(column);
    if (text.empty()) continue;
    // A spreadsheet may have saved a number in another form.
    const bool is_text = column == Column::timer_fault || column == Column::hosts;
    details.set(name_of(column), is_text || parse_whole(text) ? exported_value(text)
                                                              : cells.number(column).value_or(0));
  }
  return details;
}

Result looked_up(const Cells& cells, int cards, Unit unit) {
  TypedCase typed{.benchmark = cells.filled(Column::benchmark), .unit = unit, .cards = cards};
  // First alone, so that an error names the right column.
  cells.parsed(Column::benchmark,
               [&](const std::string& /*cell*/) { return catalogue_case(typed); });
  return cells.parsed(Column::params, [&](const std::string& cell) {
    read_typed_params(cell, typed);
    return catalogue_case(typed);
  });
}

Result exported_result(const Cells& cells, int cards) {
  const Scale scale = cells.scale();
  const auto figure = [&](Column column) {
    const std::optional<double> number = cells.number(column);
    if (number && *number < 0) cells.refuse(column, "it is negative");
    if (number && *number * scale.factor > 1e300) cells.refuse(column, "it is too large");
    return number ? std::optional{*number * scale.factor} : number;
  };
  Result result{.benchmark = cells.filled(Column::benchmark),
                .params = cells.parsed(Column::params, read_exported_params),
                .method = cells.count(Column::method),
                .source = cells.text(Column::source),
                .caveat = cells.text(Column::caveat),
                .headline = cells.flag(Column::headline),
                .unit = scale.unit,
                .better = cells.choice<Better>(Column::better),
                .value = figure(Column::value),
                .low = figure(Column::low),
                .high = figure(Column::high),
                .details = details_in(cells)};
  if (!cells.has(Column::sweep)) result.sweep = looked_up(cells, cards, scale.unit).sweep;
  const std::string sweep = cells.text(Column::sweep);
  for (const std::string_view axis : words_of(sweep)) result.sweep.emplace_back(axis);
  if (const auto limit = figure(Column::limit)) {
    result.limit = {*limit, cells.text(Column::limit_basis)};
  }
  return result;
}

Result typed_result(const Cells& cells, int cards) {
  const bool has_figure = cells.number(Column::value).has_value();
  const bool has_unit = has_figure || !is_placeholder(cells.text(Column::unit));
  const Scale scale = has_unit ? cells.scale() : Scale{};
  Result result = looked_up(cells, cards, scale.unit);
  if (has_unit && !converts(scale.unit, result.unit)) {
    cells.refuse(Column::unit, fmt::format("{} does not convert to {}, the unit of {}",
                                           excerpt(cells.text(Column::unit)), name_of(result.unit),
                                           result.benchmark));
  }
  if (is_own_benchmark(result.benchmark) && !cells.text(Column::better).empty()) {
    result.better = cells.choice<Better>(Column::better);
  }
  result.method = 0;
  result.source = cells.text(Column::source).empty() ? "sheet" : cells.text(Column::source);
  if (const std::optional<double> value = cells.number(Column::value)) {
    set_figure(result, *value * scale.factor, cells.text(Column::value));
  } else {
    result.reject(Status::skipped, "the sheet gives no figure");
  }
  return result;
}

}  // namespace

DeviceInfo device_in(const Cells& cells) {
  DeviceInfo device{.id = cells.filled(Column::device),
                    .backend = cells.text(Column::backend),
                    .name = cells.text(Column::device_name),
                    .driver = cells.text(Column::driver),
                    .runtime = cells.text(Column::runtime),
                    .uuid = cells.text(Column::uuid),
                    .pci = cells.text(Column::pci)};
  if (device.name.empty() && !cells.is_exported()) device.name = cards_in(cells).name;
  if (!cells.has(Column::backend) && cells.is_exported()) {
    device.backend = cut_at(device.id, ":").first;
  }
  if (cells.text(Column::kind).empty()) {
    infer_kind(device);
  } else {
    device.kind = cells.choice<DeviceKind>(Column::kind);
  }
  if (!cells.text(Column::emulated).empty()) device.emulated = cells.flag(Column::emulated);
  if (cells.is_exported()) device.conditions = conditions_in(cells);
  return device;
}

Result result_in(const Cells& cells, int cards) {
  const bool is_exported = cells.is_exported();
  Result result = is_exported ? exported_result(cells, cards) : typed_result(cells, cards);
  // A typed sheet's "status" may mean something else.
  const bool has_status =
      is_exported ? cells.has(Column::status)
                  : from_name<Status>(lower_case(cells.text(Column::status))).has_value();
  const Status status = has_status ? cells.choice<Status>(Column::status) : Status::ok;
  if (status != Status::ok) {
    const std::string reason = cells.text(Column::reason);
    result.reject(status, reason.empty() ? "the sheet gives no reason" : reason);
    upgrade_stored(result);
  }
  if (result.status == Status::ok && !result.value) {
    cells.refuse(Column::value, "it holds no figure");
  }
  return result;
}

void read_saved_verdict(const Cells& cells, Verdict& verdict) {
  if (!cells.has(Column::gaps)) return;
  const std::string device = cells.text(Column::device);
  for (const auto& [column, list] :
       {std::pair{Column::problems, &verdict.problems}, {Column::gaps, &verdict.gaps}}) {
    const std::string ids = cells.text(column);
    for (const std::string_view id : words_of(ids)) {
      auto known = std::ranges::find(*list, id, &Problem::id);
      if (known == list->end()) {
        const std::string clause = "the run was saved with " + std::string{id};
        known = list->insert(
            known,
            {.id = std::string{id}, .seen = column == Column::gaps ? clause : as_sentence(clause)});
      }
      append_unique(known->devices, device);
    }
  }
  // A row that is cut off lacks this last column.
  if (cells.has(Column::verdict)) cells.choice<Outcome>(Column::verdict);
}

Cards cards_in(const Cells& cells) {
  Cards cards{.name = cells.filled(Column::device)};
  if (cells.is_exported()) return cards;
  const std::string name = replace_all(cards.name, "\u00D7", "x");
  const std::size_t times = name.find_first_of("xX");
  std::int64_t count = 0;
  if (times != std::string::npos && times + 1 < name.size()) {
    // "7900 XTX" is a model, and "8xH100" is not.
    const bool is_word = name[times] == 'x' || name[times + 1] == ' ';
    if (is_word) count = parse_whole(trim(name.substr(0, times))).value_or(0);
    if (count > std::int64_t{max_devices}) count = 0;
    if (count > 0) cards.name = trim(name.substr(times + 1));
  }
  for (const Column column : {Column::count, Column::cards, Column::gpus, Column::quantity}) {
    if (is_placeholder(cells.text(column))) continue;
    const int stated = cells.count(column);
    if (stated < 1 || stated > int{max_devices}) {
      cells.refuse(column, "the number of cards must be from 1 to 1024");
    }
    if (count > 0 && stated != count) {
      cells.refuse(column,
                   fmt::format("the row has both {} and {} cards. Keep one.", count, stated));
    }
    count = stated;
  }
  cards.count = static_cast<int>(count);
  return cards;
}

}  // namespace gpubench::imports
