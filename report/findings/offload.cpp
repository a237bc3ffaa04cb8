#include "report/findings/offload.hpp"

#include <algorithm>

namespace gpubench::findings {
namespace {

std::vector<Measurement> host_copies(const DeviceAnalysis& analysis, BenchmarkName direction) {
  for (const char* memory : {"pinned", "pageable"}) {
    const Fields setting = setting::pinned_copy().with({{param::host_memory, memory}});
    if (analysis.headline(direction, setting)) return analysis.measurements(direction, setting);
  }
  // A quoted figure names no setting.
  std::vector<Measurement> quoted = analysis.headlines(direction);
  std::erase_if(quoted, [](const Measurement& it) { return !it.result->params.empty(); });
  return quoted;
}

Timings copy_times(const DeviceAnalysis& analysis, BenchmarkName direction) {
  Timings times;
  for (const Measurement& it : host_copies(analysis, direction)) {
    const double bytes = it.param(param::bytes) > 0 ? it.param(param::bytes) : 256 * MiB;
    times.emplace(bytes, bytes / it.value);
  }
  return times;
}

/// Of the setting's square products.
Timings product_times(const DeviceAnalysis& analysis, BenchmarkName benchmark,
                      const Fields& setting) {
  Timings times;
  for (const Measurement& it : analysis.measurements(benchmark, setting)) {
    const double side = it.param(param::n);
    if (side < 1 || it.param(param::m) != side || it.param(param::k) != side) continue;
    times.emplace(gemm_operations(side), gemm_operations(side) / it.value);
  }
  return times;
}

std::optional<Measurement> fastest_in_fp32(const DeviceAnalysis& analysis,
                                           BenchmarkName benchmark) {
  const std::vector<Measurement> all = analysis.headlines(benchmark, {{param::type, "fp32"}});
  if (all.empty()) return std::nullopt;
  return std::ranges::max(all, {}, &Measurement::value);
}

}  // namespace

double host_copy_rate(const DeviceAnalysis& analysis, BenchmarkName direction) {
  double rate = 0;
  for (const Measurement& it : host_copies(analysis, direction)) {
    if (it.result->headline) rate = std::max(rate, it.value);
  }
  return rate;
}

DeviceCosts::DeviceCosts(const DeviceAnalysis& analysis, std::string name)
    : label{std::move(name)},
      device{&analysis.device()},
      noise{analysis.noise()},
      upload_rate{host_copy_rate(analysis, bench::transfer_h2d)},
      download_rate{host_copy_rate(analysis, bench::transfer_d2h)},
      uploads{copy_times(analysis, bench::transfer_h2d)},
      downloads{copy_times(analysis, bench::transfer_d2h)},
      intensities{analysis.curve(bench::compute_intensity, param::flops_per_byte)} {
  if (const auto launch = analysis.headline(bench::launch_latency)) launch_ns = launch->value;
  // A kernel that reads and writes comes last, and so wins: it is most like real work.
  for (const BenchmarkName kernel : {bench::memory_read, bench::memory_triad, bench::memory_copy}) {
    if (const auto figure = analysis.headline(kernel)) memory_rate = figure->value;
  }
  const std::optional<Measurement> square = fastest_in_fp32(analysis, bench::gemm_square);
  peak = std::max(fastest_in_fp32(analysis, bench::compute_peak).value_or(Measurement{}).value,
                  square.value_or(Measurement{}).value);

  // The prediction must be of the implementation that was timed end to end.
  std::optional<Measurement> chosen = fastest_in_fp32(analysis, bench::gemm_offload);
  if (!chosen) chosen = square;
  if (!chosen) return;
  const Fields setting = chosen->result->params.without({param::m, param::n, param::k});
  products = product_times(analysis, bench::gemm_square, setting);
  round_trips = product_times(analysis, bench::gemm_offload, setting);
}

double DeviceCosts::upload_ns(double bytes) const {
  return needs_copies() ? transfer_time(uploads, bytes) : 0;
}

double DeviceCosts::download_ns(double bytes) const {
  return needs_copies() ? transfer_time(downloads, bytes) : 0;
}

double DeviceCosts::kernel_ns(double bytes, double intensity) const {
  return launch_ns + bytes * std::max(1 / memory_rate, intensity / peak);
}

double DeviceCosts::gemm_ns(double side, bool from_host) const {
  const double resident = launch_ns + time_at(products, gemm_operations(side));
  if (!from_host) return resident;
  return 2 * upload_ns(matrix_bytes(side)) + resident + download_ns(matrix_bytes(side));
}

}  // namespace gpubench::findings
