#pragma once

#include <cmath>
#include <string>

#include "report/findings/analysis.hpp"

/// What a piece of work costs on one device, from that device's measured curves.
namespace gpubench::findings {

/// In GB/s, by the copy engine, and from pinned memory where that was measured. Otherwise zero.
double host_copy_rate(const DeviceAnalysis& analysis, BenchmarkName direction);

/// The rate of two copies of the same data, one after the other.
inline double rate_in_turn(double first, double second) {
  return first * second / (first + second);
}

/// Of a square fp32 GEMM.
inline double gemm_operations(double side) { return 2 * side * side * side; }
inline double gemm_side(double operations) { return std::round(std::cbrt(operations / 2)); }
inline double matrix_bytes(double side) { return 4 * side * side; }

/// Times are in nanoseconds and arithmetic is fp32. Zero or empty stands for not measured.
struct DeviceCosts {
  DeviceCosts(const DeviceAnalysis& analysis, std::string name);

  /// A CPU works on the host's memory in place.
  bool needs_copies() const { return !device->is_cpu(); }
  bool reaches_host() const { return !needs_copies() || (upload_rate > 0 && download_rate > 0); }
  /// Of data that goes half up and half down.
  double link_rate() const { return 2 * rate_in_turn(upload_rate, download_rate); }

  /// These need `reaches_host`.
  double upload_ns(double bytes) const;
  double download_ns(double bytes) const;
  /// By the roofline, of a kernel that moves so many bytes. It needs `memory_rate` and `peak`.
  double kernel_ns(double bytes, double intensity) const;
  /// With neither a launch nor a curve, nothing would tell what a small one costs.
  bool predicts_gemm(bool from_host) const {
    return products.size() > (launch_ns > 0 ? 0 : 1) && (!from_host || reaches_host());
  }
  /// From the host, A and B are uploaded and C is downloaded.
  double gemm_ns(double side, bool from_host) const;

  std::string label;
  const DeviceInfo* device;
  double noise;  ///< As for a DeviceAnalysis.
  double launch_ns = 0;
  double memory_rate = 0;
  double peak = 0;
  double upload_rate;
  double download_rate;
  Timings uploads;      ///< By bytes.
  Timings downloads;    ///< By bytes.
  Timings products;     ///< By operations.
  Timings round_trips;  ///< By operations: gemm.offload, which no prediction uses.
  Curve intensities;
};

}  // namespace gpubench::findings
