// One card through two back ends, and data's way from one device to another.

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/findings/offload.hpp"
#include "report/findings/rules.hpp"

namespace gpubench::findings {
namespace {

/// Work that is the same on both back ends, down to the kernels' source.
struct SharedWork {
  const char* name;
  std::vector<BenchmarkName> benchmarks;
  Fields part;
};

std::vector<SharedWork> shared_work() {
  return {{"memory kernels",
           {bench::memory_read, bench::memory_write, bench::memory_copy, bench::memory_triad},
           {}},
          {"multiply-adds", {bench::compute_peak}, {}},
          {"built-in GEMM", {bench::gemm_square}, {{param::impl, "builtin"}}},
          {"pinned copies", {bench::transfer_h2d, bench::transfer_d2h}, setting::pinned_copy()},
          {"launches", {bench::launch_latency, bench::launch_throughput}, {}}};
}

/// For each case that both routes measured, OpenCL's time over CUDA's; 1 when that is noise.
std::vector<double> time_ratios(const DeviceAnalysis& opencl, const DeviceAnalysis& cuda,
                                const SharedWork& work, std::vector<Fields>& rows) {
  std::vector<double> ratios;
  for (BenchmarkName benchmark : work.benchmarks) {
    for (const Measurement& usual : cuda.headlines(benchmark, work.part)) {
      // Not always OpenCL's headline: that is chosen by a cache whose size it reports otherwise.
      for (const Measurement& own : opencl.measurements(benchmark, usual.result->params)) {
        if (own.is_imported() || usual.is_imported()) continue;
        const bool is_time = own.result->unit == Unit::nanoseconds;
        const double ratio = is_time ? own.value / usual.value : usual.value / own.value;
        rows.push_back({{"case", describe(*own.result)}, {"time_ratio", ratio}});
        const auto [low, high] = std::ranges::minmax(own, usual, {}, &Measurement::value);
        ratios.push_back(opencl.exceeds(high, low) ? ratio : 1);
      }
    }
  }
  return ratios;
}

std::string cost_text(const char* work, const std::vector<double>& ratios) {
  const auto [least, most] = std::ranges::minmax(ratios);
  if (least == 1 && most == 1) return fmt::format("{} take the same time", work);
  if (times(least) == times(most)) return fmt::format("{} take {} as long", work, times(most));
  return fmt::format("{} take {} to {} as long", work, times(least), times(most));
}

void compare_with_cuda(DeviceAnalysis& analysis, const DeviceAnalysis& cuda) {
  std::vector<std::string> pieces;
  std::vector<Fields> rows;
  for (const SharedWork& work : shared_work()) {
    const std::vector<double> ratios = time_ratios(analysis, cuda, work, rows);
    if (!ratios.empty()) pieces.push_back(cost_text(work.name, ratios));
  }
  if (pieces.empty()) return;
  analysis
      .add_finding(
          "opencl_cost", Severity::insight,
          fmt::format("This is the same card as {}. Through OpenCL, against CUDA with the same "
                      "kernels: {}.",
                      cuda.device().id, join(pieces, "; ")),
          {{"against", cuda.device().id}})
      .tables["cases"] = rows;
}

void derive_rate(DeviceAnalysis& fpga, const DeviceAnalysis& gpu) {
  Fields data{{"derived", true}, {"gpu", gpu.device().id}};
  std::vector<std::string> pieces;
  const auto add = [&](const DeviceAnalysis& from, const DeviceAnalysis& to,
                       const std::string& key) {
    const double up = host_copy_rate(from, bench::transfer_d2h);
    const double down = host_copy_rate(to, bench::transfer_h2d);
    if (up == 0 || down == 0) return;
    const double in_turn = rate_in_turn(up, down);
    data.set(key, in_turn);
    data.set(key + "_overlapped", std::min(up, down));
    pieces.push_back(fmt::format("from {} to {} at {}, or at most {} when the two copies overlap",
                                 from.device().id, to.device().id, rate_text(in_turn),
                                 rate_text(std::min(up, down))));
  };
  add(gpu, fpga, "to_fpga");
  add(fpga, gpu, "to_gpu");
  if (pieces.empty()) return;
  fpga.add_finding(
      "gpu_fpga_rate", Severity::insight,
      fmt::format("Derived from each device's own copies, not measured: through the host, "
                  "data goes {}.{}",
                  join(pieces, "; and "),
                  fpga.device().emulated ? " The FPGA is emulated, so a board will differ." : ""),
      data);
}

}  // namespace

void compare_routes(std::span<DeviceAnalysis> devices) {
  for (DeviceAnalysis& opencl : devices) {
    if (opencl.device().backend != "opencl") continue;
    const auto cuda = std::ranges::find_if(devices, [&](const DeviceAnalysis& it) {
      return it.device().backend == "cuda" && same_card(it.device(), opencl.device());
    });
    if (cuda != devices.end()) compare_with_cuda(opencl, *cuda);
  }
}

void derive_gpu_fpga_rate(std::span<DeviceAnalysis> devices) {
  constexpr std::size_t most_gpus = 16;
  std::vector<const DeviceAnalysis*> gpus;
  for (const DeviceAnalysis& it : devices) {
    const DeviceInfo& device = it.device();
    const auto is_other_route = [&](const DeviceAnalysis* gpu) {
      return same_card(gpu->device(), device);
    };
    const double rates =
        host_copy_rate(it, bench::transfer_h2d) + host_copy_rate(it, bench::transfer_d2h);
    if (device.kind == DeviceKind::gpu && !device.emulated && rates > 0 &&
        gpus.size() < most_gpus && std::ranges::none_of(gpus, is_other_route)) {
      gpus.push_back(&it);
    }
  }
  for (DeviceAnalysis& fpga : devices) {
    if (fpga.device().kind != DeviceKind::fpga) continue;
    for (const DeviceAnalysis* gpu : gpus) derive_rate(fpga, *gpu);
  }
}

}  // namespace gpubench::findings
