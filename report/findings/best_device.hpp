#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/findings/offload.hpp"

/// Which of several unlike devices a piece of work should go to, by its size and its intensity.
namespace gpubench::findings {

/// What is varied: the side of a GEMM, or the bytes or the operations for each byte of a kernel.
enum class PlacedWork : std::uint8_t { gemm, measured_gemm, kernel_size, kernel_intensity };
constexpr auto names_of(PlacedWork /*tag*/) {
  return std::array{"gemm", "measured_gemm", "kernel_size", "kernel_intensity"};
}

/// Where the data starts, and where the result must end.
enum class DataPlace : std::uint8_t { host, resident, one_device };
constexpr auto names_of(DataPlace /*tag*/) { return std::array{"host", "resident", "one_device"}; }

/// A stretch over which one device is the fastest.
struct Lead {
  std::string device;
  double from = 0;
  double to = 0;
  std::vector<std::string> level_with;  ///< The devices that stay within noise of it all the way.
};

struct BreakEven {
  PlacedWork work = PlacedWork::gemm;
  DataPlace place = DataPlace::host;
  std::string holder;  ///< Of `one_device`. The others are then reached through the host.
  std::vector<Lead> leads;
  std::vector<std::string> left_out;  ///< The devices that lack a curve that it takes.

  /// "a up to a side of 150, then b".
  std::string text() const;
};

/// From one device to another of a different driver, which only the host connects. It is derived
/// from their own copies, since no process loads both drivers.
struct HostRoute {
  std::string from;
  std::string to;
  double rate = 0;
  double overlapped_rate = 0;
  double latency_ns = 0;  ///< Zero unless both measured small copies.
};

struct BestDevices {
  std::vector<DeviceCosts> devices;  ///< One of each model and driver.
  std::vector<BreakEven> break_evens;
  std::vector<HostRoute> routes;

  /// One sentence.
  std::string answer() const;
  /// All of this as records, for programs.
  Finding finding() const;
};

/// The size of the kernel whose intensity is varied, and the intensity of that whose size is.
constexpr double placed_kernel_bytes = 256 * MiB;
constexpr double placed_kernel_intensity = 1;

/// Nothing unless a run has unlike devices, or the runs have devices of different kinds, and two of
/// those have the figures for some break-even. It points into the runs.
std::optional<BestDevices> find_best_devices(std::span<const Run> runs);

}  // namespace gpubench::findings
