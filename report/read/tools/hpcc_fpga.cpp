// What the figures of HPCC FPGA's STREAM and GEMM are in gpubench's terms.

#include "report/read/tools/hpcc_fpga.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "report/read/device_kind.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"

namespace gpubench::imports {
namespace {

std::optional<Result> stream_case(const std::string& function) {
  if (function == "copy") return memory_case(bench::memory_copy);
  if (function == "triad") return memory_case(bench::memory_triad);
  if (function == "pci_write") return link_case("h2d", "pageable");
  if (function == "pci_read") return link_case("d2h", "pageable");
  return std::nullopt;
}

std::optional<Result> hpcc_case(const HpccRun& run, const std::string& function) {
  if (function != "gemm") {
    std::optional<Result> result = stream_case(function);
    const bool has_size = run.elements > 0 && run.elements < 1024 * GiB && run.element_bytes > 0 &&
                          run.element_bytes <= 64;
    if (result && has_size) result->params.set(param::bytes, run.elements * run.element_bytes);
    return result;
  }
  Result result = product_case("hpcc", contains(run.data_type, "double") ? "fp64"
                                       : contains(run.data_type, "half") ? "fp16"
                                                                         : "fp32");
  if (run.matrix_side > 0) {
    for (const std::string& side : result.sweep) result.params.set(side, run.matrix_side);
  }
  return result;
}

}  // namespace

void collect_hpcc_run(HpccRun run, Collector& collector) {
  infer_kind(run.device);
  run.device.kind = DeviceKind::fpga;
  run.device.emulated = run.device.emulated || contains(run.bitstream, "emulate");
  for (const auto& [function, printed] : run.rates) {
    const std::optional<Result> known = hpcc_case(run, function);
    if (!known) {
      collector.count_unmapped();
      continue;
    }
    Result result = from_tool("HPCC FPGA", *known,
                              "The best of the repetitions, where gpubench gives a median.");
    double factor = function == "gemm" ? 1 : 1e-3;
    if (run.ranks > 1) {
      factor /= static_cast<double>(run.ranks);
      add_caveat(result, fmt::format("The mean of {} boards, of which the log gives only the sum.",
                                     run.ranks));
    }
    if (function == "gemm" && run.data_type.empty()) {
      add_caveat(result, "The log names no type, so fp32, the default, is assumed.");
    }
    set_printed_figure(result, printed, factor);
    if (run.failed) result.reject(Status::wrong, "HPCC FPGA's validation failed");
    // Another bitstream is other hardware.
    result.device = collector.device(run.device.name + "\n" + run.bitstream, run.device);
    collector.add(std::move(result));
  }
}

}  // namespace gpubench::imports
