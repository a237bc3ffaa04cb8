#include "suites/compute/screen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/lists.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/shared/sizes.hpp"

namespace gpubench {
namespace {

/// Magnitudes from 2^(low - 1) up to 2^high.
struct Exponents {
  int low;
  int high;
};

/// As far as inputs, products and sums all stay finite and normal, since some drivers flush
/// subnormal numbers to zero.
Exponents usable_exponents(const TileForm& form) {
  if (form.accumulator == NumberType::fp16) return {-4, 4};
  switch (form.type) {
    case NumberType::fp64: return {-400, 400};
    case NumberType::fp16: return {-13, 15};
    case NumberType::fp8: return {-5, 7};
    case NumberType::int8: return {3, 7};
    case NumberType::int32: return {10, 31};
    default: return {-48, 48};
  }
}

/// The smallest, the middle, the largest, and a mix, which makes the adders shift their terms.
std::array<Exponents, 4> ranges_of(const TileForm& form) {
  const auto [low, high] = usable_exponents(form);
  const int middle = (low + high) / 2;
  return {{{low, low},
           {middle, middle},
           {high, high},
           {std::max(low, middle - 10), std::min(high, middle + 10)}}};
}

TileProduct::Elements random_inputs(const TileForm& form, Pattern random, Exponents range) {
  return [=, depth = form.depth](std::size_t row, std::size_t step) {
    const std::size_t index = 2 * (row * depth + step);
    const double fraction = random.fraction(index);
    const auto above_low = scramble(random.word(2 * index + 2)) % (range.high - range.low + 1);
    return std::ldexp(std::copysign(1.0, fraction) + fraction,
                      range.low - 1 + static_cast<int>(above_low));
  };
}

/// The worst case of a sum that is cut off at every step, and of the host's own.
double tolerance_of(const TileForm& form) {
  if (is_integer(form.type)) return 0;
  const double cut = form.type == NumberType::fp8 ? 0x1p-13 : 2 * unit_roundoff(form.accumulator);
  const double of_inputs = form.type == NumberType::tf32 ? 0x1p-9 : 0;  // They lose 13 bits.
  return 2 * static_cast<double>(form.depth) * cut + of_inputs;
}

/// Blocks go to the multiprocessors in turn, so four for each leave none out.
std::size_t blocks_to_vote(Trial& trial) {
  if (trial.session().sampling().minimal_work || is_slow_device(trial.info())) return 3;
  return 4 * static_cast<std::size_t>(trial.info().compute_units);
}

std::optional<TileForm> form_of(const DeviceInfo& device, const Fields& setting) {
  const std::optional<NumberType> type = from_name<NumberType>(setting.text(param::type));
  if (!type) return std::nullopt;
  if (setting.text(param::units) == "vector") return vector_form(device, *type);
  const std::vector<TileForm> forms = tensor_forms(device, *type);
  return forms.empty() ? std::nullopt : std::optional{forms.front()};
}

void screen_one_type(Trial& trial) {
  const std::optional<TileForm> form = form_of(trial.info(), trial.result().params);
  if (!form) throw Skip{"these units do not have this type"};
  trial.note("instruction", form->instruction);
  if (!form->tried) trial.note("untried", true);
  Screen screen{trial, *form};
  screen.run();
  if (screen.units_seen() > 0) trial.note("units_seen", screen.units_seen());
  trial.record_count(screen.sums_compared());
}

constexpr std::array screened_types{NumberType::fp64, NumberType::fp32, NumberType::tf32,
                                    NumberType::fp16, NumberType::bf16, NumberType::fp8,
                                    NumberType::int8, NumberType::int32};

Values screened_units(const Scope& scope) {
  if (tensor_forms(scope.device, NumberType::fp16).empty()) return {"vector"};
  return {"vector", "tensor"};
}

Values screened_types_of(const Scope& scope) {
  Values types;
  for (const NumberType type : screened_types) {
    if (form_of(scope.device, scope.setting.with({{param::type, type}}))) types.emplace_back(type);
  }
  return types.empty() ? Values{NumberType::fp16} : types;
}

}  // namespace

Screen::Screen(Trial& trial, const TileForm& form)
    : trial_{trial}, product_{trial, form, blocks_to_vote(trial), 1} {}

void Screen::run() {
  const TileForm& form = product_.form();
  const std::array ranges = ranges_of(form);
  const bool is_minimal = trial_.session().sampling().minimal_work;
  for (const Exponents range : std::span{ranges}.last(is_minimal ? 1 : ranges.size())) {
    product_.set_inputs(random_inputs(form, trial_.fresh_pattern(), range),
                        random_inputs(form, trial_.fresh_pattern(), range));
    product_.spoil();
    product_.enqueue(trial_.context().queue());
    product_.verify(tolerance_of(form),
                    fmt::format("inputs from 2^{} to 2^{}", range.low - 1, range.high));
    sums_compared_ += product_.sums();
  }
}

std::vector<TileForm> screened_forms(const DeviceInfo& device) {
  std::vector<TileForm> forms;
  for (const char* units : {"vector", "tensor"}) {
    for (const NumberType type : screened_types) {
      if (auto form = form_of(device, {{param::units, units}, {param::type, type}})) {
        forms.push_back(std::move(*form));
      }
    }
  }
  return forms;
}

std::vector<Benchmark> screen_benchmarks() {
  const auto types = map_to_vector(screened_types, name_of<NumberType>);
  return {{.name = bench::compute_screen,
           .summary = "Silent errors: every multiprocessor computes the same sums, and they vote",
           .unit = Unit::count,
           .better = Better::neither,
           .axes = {choice_axis(param::units, {"vector", "tensor"}, screened_units),
                    choice_axis(param::type, types, screened_types_of)},
           .refusal =
               [](const Scope& scope) {
                 return form_of(scope.device, scope.setting) ? ""
                                                             : "these units do not have this type";
               },
           .run = screen_one_type}};
}

}  // namespace gpubench
