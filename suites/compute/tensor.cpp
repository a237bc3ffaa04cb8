// The tensor cores' peak, on operands that stay in registers or in shared memory.

#include <algorithm>
#include <cmath>

#include "core/lists.hpp"
#include "suites/compute/tile_product.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/shared/number_types.hpp"

namespace gpubench {
namespace {

constexpr std::uint32_t tensor_passes = 1024;

/// Whole numbers make every sum exact in any order. They are random, of either sign and never zero,
/// because dull inputs draw less power and so run faster.
double whole_number(Pattern random, std::size_t index, double largest) {
  const double fraction = random.fraction(index);
  return std::copysign(std::floor(std::abs(fraction) * (largest - 0.5)) + 1, fraction);
}

/// With 15 at most, the passes stay below 2^23, where the rounding of fp32 sums on tensor cores
/// begins.
TileProduct::Elements exact_inputs(const TileForm& form, Pattern random) {
  double largest = is_integer(form.type) ? 127 : 15;
  if (form.type == NumberType::fp64) largest = 65535;
  return [=, depth = form.depth](std::size_t row, std::size_t step) {
    return whole_number(random, row * depth + step, largest);
  };
}

/// Sums of fp8 products keep only 13 fraction bits, and so must stay below 2^14. The second half of
/// k therefore takes back the terms of the first, all but one that is small. It has them in other
/// places, so that a faulty multiplier does not take back its own error.
TileProduct::Elements exact_fp8_inputs(const TileForm& form, Pattern random, bool takes_back) {
  return [=, half = form.depth / 2](std::size_t row, std::size_t step) {
    const std::size_t term = step < half ? step : (step + 5) % half;
    if (term == 0) return whole_number(random, row * half, 2);
    const double value = whole_number(random, row * half + term, 15);
    return takes_back && step >= half ? -value : value;
  };
}

/// The fastest, unless a baseline names an instruction or a family of them.
TileForm chosen_form(Trial& trial) {
  const std::vector<TileForm> forms =
      tensor_forms(trial.info(), trial.choice<NumberType>(param::type));
  const auto recorded = std::ranges::find_if(forms, [&](const TileForm& it) {
    return it.instruction.starts_with(trial.result().choices.text("instruction"));
  });
  return recorded != forms.end() ? *recorded : forms.at(0);
}

void tensor_peak(Trial& trial) {
  const TileForm form = chosen_form(trial);
  trial.record_choice("instruction", form.instruction);
  trial.note("instruction", form.instruction);
  trial.note("accumulator", form.accumulator);
  if (!form.tried) trial.note("untried", true);

  const std::uint32_t passes = trial.passes({.gpu = tensor_passes});
  // Whether a multiprocessor holds one, two, three or four blocks, twelve leave no wave half empty.
  const std::size_t blocks =
      passes == 1 ? 2 : 12 * static_cast<std::size_t>(trial.info().compute_units);
  TileProduct product{trial, form, blocks, passes};
  const Pattern a = trial.fresh_pattern();
  const Pattern b = trial.fresh_pattern();
  if (form.type == NumberType::fp8) {
    product.set_inputs(exact_fp8_inputs(form, a, false), exact_fp8_inputs(form, b, true));
  } else {
    product.set_inputs(exact_inputs(form, a), exact_inputs(form, b));
  }
  trial.measure(
      Work{product.operations()},
      {[&] { product.spoil(); },
       [&](std::uint64_t /*runs*/) { product.verify(0, "whole numbers"); }},
      [&](Queue& queue) { product.enqueue(queue); },
      in_bursts(trial.session().sampling().sample_seconds));
}

/// A device with no tensor cores gets one case, whose skip says so.
Values tensor_types_of(const Scope& scope) {
  Values types;
  for (const NumberType type : tensor_types) {
    if (!tensor_forms(scope.device, type).empty()) types.emplace_back(type);
  }
  return types.empty() ? Values{NumberType::fp16} : types;
}

std::string refuse_tensor(const Scope& scope) {
  if (tensor_forms(scope.device, NumberType::fp16).empty()) {
    return "it needs NVIDIA's tensor cores through CUDA, or AMD's matrix cores";
  }
  const std::optional<NumberType> type = from_name<NumberType>(scope.setting.text(param::type));
  return type && !tensor_forms(scope.device, *type).empty()
             ? ""
             : "the device has no tensor cores for this type";
}

}  // namespace

std::vector<Benchmark> tensor_benchmarks() {
  const auto choices = map_to_vector(tensor_types, name_of<NumberType>);
  return {{.name = bench::compute_tensor,
           .summary = "The tensor cores' own instructions, in bursts and with no library",
           .unit = Unit::gigaflops,
           .unit_for = arithmetic_unit,
           .axes = {choice_axis(param::type, choices, tensor_types_of)},
           .refusal = refuse_tensor,
           .run = tensor_peak,
           .bound = bound_by(Bottleneck::tensor_cores)}};
}

}  // namespace gpubench
