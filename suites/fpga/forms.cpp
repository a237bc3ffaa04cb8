#include "suites/fpga/forms.hpp"

#include <map>

#include "backends/fpga/fpga.hpp"
#include "core/error.hpp"
#include "core/names.hpp"
#include "suites/fpga/pipelines.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/trial.hpp"
#include "suites/memory/latency.hpp"

namespace gpubench {
namespace {

struct FpgaForm {
  std::string group;              ///< Of kernels, if any. After a final "_" comes the case's type.
  void (*run)(Trial&) = nullptr;  ///< Where it is not the benchmark's usual function.
};

std::optional<FpgaForm> fpga_form(const std::string& benchmark, const Fields& setting) {
  static const std::map<std::string, FpgaForm> forms{
      {bench::transfer_h2d, {}},
      {bench::transfer_d2h, {}},
      {bench::transfer_d2d, {}},
      {bench::transfer_numa, {}},
      {bench::transfer_latency, {}},
      {bench::transfer_duplex, {}},
      {bench::transfer_peer, {}},
      {bench::transfer_concurrent, {}},
      {bench::driver_init, {}},
      {bench::driver_alloc, {}},
      {bench::driver_pin, {}},
      {bench::driver_query, {}},
      {bench::launch_latency, {"probes"}},
      {bench::launch_throughput, {"probes"}},
      {bench::memory_latency, {"probes", chase_indices}},
      {bench::memory_read, {"stream", read_banks}},
      {bench::memory_write, {"stream", write_banks}},
      {bench::memory_copy, {"stream", copy_in_banks}},
      {bench::memory_triad, {"stream", triad_in_banks}},
      {bench::compute_peak, {"peak_", pipelined_peak}},
      {bench::gemm_square, {"gemm_"}},
      {bench::gemm_shapes, {"gemm_"}},
      {bench::gemm_offload, {"gemm_"}},
      {bench::gemm_transformer, {"gemm_"}},
      {bench::gemm_sustained, {"gemm_"}}};
  if (!forms.contains(benchmark)) return std::nullopt;
  FpgaForm form = forms.at(benchmark);
  if (benchmark == bench::transfer_d2d && setting.text(param::engine) == "kernel") {
    form = forms.at(bench::memory_copy);
  }
  if (form.group.ends_with('_')) form.group += setting.text(param::type);
  return form;
}

/// Why a setting cannot run on this FPGA, with the next step. Empty when it can.
std::string fpga_refusal(const DeviceInfo& device, const std::string& benchmark,
                         const Fields& setting) {
  const std::optional<FpgaForm> form = fpga_form(benchmark, setting);
  if (!form) return "this benchmark has no kernel for FPGAs";
  if (form->group.empty()) {
    if (!device.has(Feature::lazy_buffers)) return "";
    if (device.bitstreams.empty()) {
      return "this driver reaches the board's memory only through a bitstream. " +
             std::string{fpga::how_to_get_one};
    }
    return benchmark == bench::transfer_d2d
               ? "this driver may copy from buffer to buffer by way of the host"
               : "";
  }
  if (!from_name<fpga::Group>(form->group)) return "gpubench has no FPGA kernel for this type";
  if (device.has(Feature::no_compiler) && !device.bitstreams.contains(form->group)) {
    return fpga::missing_bitstream(form->group);
  }
  const std::string library = setting.text(param::impl);
  if (library.empty() || library == "builtin") return "";
  return library + " has no kernels for FPGAs. Use impl=builtin";
}

/// Loads the kernels that the case needs, records what they are, and runs it.
void run_on_fpga(Trial& trial) {
  const Result& planned = trial.result();
  const std::string refusal = fpga_refusal(trial.info(), planned.benchmark, planned.params);
  if (!refusal.empty()) throw Skip{refusal};
  const FpgaForm form = fpga_form(planned.benchmark, planned.params).value_or(FpgaForm{});
  if (const auto group = from_name<fpga::Group>(form.group)) {
    Fpga& board = fpga_of(trial.context().device());
    if (!board.holds(*group)) trial.context().release_kept_buffers();
    for (const auto& [name, value] : board.load(*group)) trial.record_choice(name, value);
    const auto& given = trial.info().bitstreams;
    if (given.contains(form.group)) trial.note("bitstream", given.at(form.group));
  }
  (form.run != nullptr ? form.run : benchmark_named(planned.benchmark).run)(trial);
}

}  // namespace

Benchmark form_for(const DeviceInfo& device, const Benchmark& entry) {
  Benchmark form = entry;
  if (device.kind != DeviceKind::fpga) return form;
  form.run = run_on_fpga;
  form.refusal = [name = entry.name, usual = entry.refusal](const Scope& scope) {
    const std::string refusal = fpga_refusal(scope.device, name, scope.setting);
    return refusal.empty() && usual ? usual(scope) : refusal;
  };
  if (!fpga_form(entry.name, {})) {
    // One skipped case. Its parameters would follow from units and blocks that an FPGA lacks.
    form.axes.clear();
    form.sweep = {};
  }
  return form;
}

std::size_t synthesised(const Trial& trial, std::string_view parameter) {
  const std::optional<double> number = trial.result().choices.number(parameter);
  if (!number) throw std::logic_error{"the loaded kernels have no " + std::string{parameter}};
  return static_cast<std::size_t>(*number);
}

}  // namespace gpubench
