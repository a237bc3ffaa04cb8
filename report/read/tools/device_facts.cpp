// What CUDA-Z, clpeak and deviceQuery of the CUDA samples say of a device.

#include <algorithm>

#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {

void read_device_fact(const std::string& key, std::string_view text, DeviceInfo& device) {
  const auto is = [&](auto... keys) { return ((key == keys) || ...); };
  const std::vector<std::string_view> words = words_of(text);
  if (words.empty()) return;
  const double number = std::clamp(parse_number(cut_at(words[0], "-").first).value_or(0), 0.0, 1e6);
  const std::string unit = words.size() > 1 ? lower_case(words[1]) : "";
  const double megahertz = unit == "ghz" ? number * 1e3 : number;
  if (is("compute_capability", "cuda_capability_major_minor_version_number")) {
    device.architecture = "sm_" + replace_all(std::string{words[0]}, ".", "");
  } else if (is("arch")) {
    device.architecture = text;
  } else if (is("multiprocessors", "compute_units", "sms", "cus")) {
    device.compute_units = static_cast<int>(number);
  } else if (is("clock_rate", "clock_frequency", "gpu_max_clock_rate", "gpu_clock_rate")) {
    device.clock_mhz = megahertz;
  } else if (is("memory_clock_rate")) {
    device.memory_clock_mhz = megahertz;
  } else if (is("bus_width", "memory_bus_width")) {
    device.memory_bus_bits = static_cast<int>(number);
  } else if (is("total_global", "total_amount_of_global_memory", "vram") && !unit.empty()) {
    // All three mean binary prefixes, however they spell them.
    device.memory_bytes = static_cast<std::int64_t>(number * (unit[0] == 'g'   ? GiB
                                                              : unit[0] == 'm' ? MiB
                                                                               : 0));
  }
}

/// It measures nothing, and is often pasted above bandwidthTest's output.
void read_device_query_log(std::string_view text, Collector& collector) {
  std::map<std::int64_t, DeviceInfo> devices;
  DeviceInfo* current = nullptr;
  Lines lines{text};
  while (const auto line = lines.next()) {
    const auto [label, value] = cut_at(*line, ":");
    const auto listed = numbered(trim(*line), "Device");
    if (listed && listed->second.starts_with('"')) {
      current =
          &(devices[listed->first] = cuda_card(replace_all(std::string{listed->second}, "\"", "")));
    } else if (current != nullptr && contains(label, ") Multiprocessors")) {
      read_device_fact("multiprocessors", cut_at(label.substr(1), ")").first, *current);
    } else if (current != nullptr) {
      read_device_fact(slug(label), value, *current);
    }
  }
  for (const auto& [number, device] : devices) collector.new_device(device, number);
}

}  // namespace gpubench::imports
