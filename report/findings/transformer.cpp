// Over how many devices to split a model, and how fast it would then run.

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/findings/inference.hpp"
#include "report/findings/rules.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench::findings {
namespace {

struct Split {
  std::int64_t degree = 1;
  Footprint footprint;
  std::optional<bool> fits;  ///< Nothing where the size of the device's memory is unknown.
  double layer_ns = 0;
  Inference estimate;  ///< Empty where the layer was not timed, or the run had too few devices.

  bool is_timed() const { return layer_ns > 0; }
  double decode_rate() const { return estimate.decode ? estimate.decode->tokens_per_second() : 0; }
};

std::int64_t like_devices(const DeviceAnalysis& analysis) {
  return std::ranges::count_if(analysis.run().devices, [&](const DeviceInfo& it) {
    return it.name == analysis.device().name && it.backend == analysis.device().backend;
  });
}

/// Every degree that divides the model.
std::vector<Split> splits_of(const DeviceAnalysis& analysis, const Workload& work,
                             const Curve& curve) {
  const auto memory = static_cast<double>(analysis.device().memory_bytes);
  const double memory_rate = analysis.headline(bench::memory_read).value_or(Measurement{}).value;
  std::vector<Split> splits;
  for (const std::int64_t degree : work.model.degrees()) {
    Split& split = splits.emplace_back(Split{degree, footprint_of(work, degree)});
    if (memory > 0) split.fits = split.footprint.total() <= usable_memory_share * memory;
    const auto timed = std::ranges::find(curve, static_cast<double>(degree), &Point::x);
    if (timed == curve.end()) continue;
    split.layer_ns = timed->value;
    if (degree > like_devices(analysis)) continue;
    split.estimate = estimate_inference(
        analysis, work, degree, static_cast<double>(work.model.layers) * timed->value, memory_rate);
  }
  return splits;
}

std::string split_advice(const DeviceAnalysis& analysis, const std::vector<Split>& splits,
                         const Split* lowest) {
  if (!splits.front().fits) {
    return "The size of this device's memory is unknown, so no degree is recommended.";
  }
  const std::string memory = format_bytes(analysis.device().memory_bytes);
  const std::int64_t present = like_devices(analysis);
  if (lowest == nullptr || lowest->degree > present) {
    const Split& widest = *std::prev(std::ranges::upper_bound(splits, present, {}, &Split::degree));
    return fmt::format("It does not fit this run's {} of {}: {} would hold {}.",
                       counted(static_cast<std::size_t>(present), "device"), memory,
                       widest.degree == 1 ? "one" : fmt::format("each of {}", widest.degree),
                       widest.footprint.text());
  }
  if (lowest->degree == 1) {
    return fmt::format("Use one device: {} fit its {}, and need no communication there.",
                       lowest->footprint.text(), memory);
  }
  return fmt::format(
      "It does not fit in one device's {}. Use tensor-parallel degree {}, the lowest at which it "
      "does, with {} on each.",
      memory, lowest->degree, lowest->footprint.text());
}

std::string rates_text(const Workload& work, const Split& split) {
  const auto& [prefill, decode] = split.estimate;
  if (!prefill) return " For its rates, run collective.all_reduce too.";
  std::string text =
      fmt::format(" Estimated at degree {} for {} of {} tokens: prefill {} tokens/s", split.degree,
                  counted(static_cast<std::size_t>(work.batch), "sequence"), work.sequence,
                  format_number(prefill->tokens_per_second()));
  text += decode ? fmt::format(" and decode {}.", format_number(decode->tokens_per_second()))
                 : "; for decode, run memory.read too.";
  if (split.degree == 1) return text;
  text += fmt::format(" All-reduce takes {} of prefill", percent(prefill->communication_share()));
  if (decode) text += fmt::format(" and {} of decode", percent(decode->communication_share()));
  if (decode.value_or(*prefill).is_all_reduce_measured) return text + ".";
  return text + ", going by the links' rates, as none of that size was measured.";
}

/// Only a degree whose communication was measured can be said to be faster.
std::string higher_degrees_text(const std::vector<Split>& splits, const Split& chosen) {
  const Split* fastest = &chosen;
  for (const Split& it : splits) {
    const std::optional<Pass>& decode = it.estimate.decode;
    if (it.degree > chosen.degree && decode && decode->is_all_reduce_measured &&
        it.decode_rate() > 1.1 * fastest->decode_rate()) {
      fastest = &it;
    }
  }
  if (fastest == &chosen) return "";
  return fmt::format(" For lower latency, degree {} decodes {} tokens/s.", fastest->degree,
                     format_number(fastest->decode_rate()));
}

void add_pass(Fields& row, const std::string& name, const std::optional<Pass>& pass) {
  if (!pass) return;
  row.set(name + "_tokens_per_second", pass->tokens_per_second());
  row.set(name + "_communication_share", pass->communication_share());
  row.set(name + "_communication_measured", pass->is_all_reduce_measured);
}

Fields split_row(const Workload& work, const Split& split, const Split& first_timed) {
  Fields row{{"degree", split.degree},
             {"weight_bytes", whole(split.footprint.layers)},
             {"embedding_bytes", whole(split.footprint.embeddings)},
             {"kv_cache_bytes", whole(split.footprint.kv_cache)}};
  if (split.fits) row.set("fits", *split.fits);
  if (!split.is_timed()) return row;
  const auto device_ns = [](const Split& it) {
    return it.layer_ns * static_cast<double>(it.degree);
  };
  row.set("forward_ns", static_cast<double>(work.model.layers) * split.layer_ns);
  row.set("efficiency", device_ns(first_timed) / device_ns(split));
  add_pass(row, "prefill", split.estimate.prefill);
  add_pass(row, "decode", split.estimate.decode);
  return row;
}

void advise_on_model(DeviceAnalysis& analysis, const Fields& setting) {
  const std::optional<Workload> work = Workload::from(setting);
  if (!work) return;
  const Transformer& model = work->model;
  const std::vector<Split> splits = splits_of(
      analysis, *work, analysis.curve(bench::gemm_transformer, param::tensor_parallel, setting));
  const auto first_timed = std::ranges::find_if(splits, &Split::is_timed);
  if (first_timed == splits.end()) return;
  const auto fitting = std::ranges::find(splits, std::optional{true}, &Split::fits);
  const Split* lowest = fitting == splits.end() ? nullptr : &*fitting;

  const std::string name = setting.text(param::model);
  std::string text = fmt::format(
      "{} has {} parameters, or {} in {}. {}",
      name.empty() ? fmt::format("A model with {} layers of size {}", model.layers, model.hidden)
                   : name,
      format_parameters(model.parameters()), size_text(splits.front().footprint.weights()),
      name_of(work->type), split_advice(analysis, splits, lowest));
  // A rate at a degree that does not fit would be of no use.
  const auto quoted = std::ranges::find_if(
      splits, [&](const Split& it) { return it.is_timed() && it.fits.value_or(true); });
  if (quoted != splits.end() && quoted->degree <= like_devices(analysis)) {
    const bool has_window =
        model.window_layers > 0 && static_cast<double>(model.window) < work->sequence;
    text += rates_text(*work, *quoted) + higher_degrees_text(splits, *quoted) +
            fmt::format(
                " The estimates leave out softmax, normalisation, {}sampling and a "
                "framework's overhead{}.",
                model.experts > 1 ? "routing, " : "",
                has_window ? ", and prefill gains nothing from the sliding window" : "");
  }

  Fields data = setting.with({{"parameters", whole(model.parameters())}});
  if (lowest != nullptr && lowest->degree <= like_devices(analysis)) {
    data.set("recommended", lowest->degree);
  }
  Finding& finding = analysis.add_finding("transformer", Severity::insight, text, data);
  for (const Split& split : splits) {
    finding.tables[split.is_timed() ? "degrees" : "untimed_degrees"].push_back(
        split_row(*work, split, *first_timed));
  }
}

/// Unasked, the benchmark times some model's sizes, only to have a figure that can be compared.
bool was_asked_for(const DeviceAnalysis& analysis, const Fields& setting) {
  const Scope scope{analysis.run().host, analysis.device(), {}, setting};
  return std::ranges::any_of(benchmark_named(bench::gemm_transformer).axes, [&](const Axis& axis) {
    const Value* given = setting.find(axis.name);
    return axis.kind != AxisKind::choice && given != nullptr &&
           std::ranges::count(axis.defaults(scope), *given) == 0;
  });
}

}  // namespace

void explain_transformer(DeviceAnalysis& analysis) {
  for (const Fields& setting :
       analysis.settings(bench::gemm_transformer, {param::tensor_parallel})) {
    if (was_asked_for(analysis, setting)) advise_on_model(analysis, setting);
  }
}

}  // namespace gpubench::findings
