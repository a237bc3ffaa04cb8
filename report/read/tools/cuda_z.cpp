// The report that CUDA-Z exports as text.

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

std::optional<Result> cuda_z_case(const std::string& key) {
  if (key == "host_pinned_to_device") return link_case("h2d", "pinned");
  if (key == "host_pageable_to_device") return link_case("h2d", "pageable");
  if (key == "device_to_host_pinned") return link_case("d2h", "pinned");
  if (key == "device_to_host_pageable") return link_case("d2h", "pageable");
  if (key == "device_to_device") return local_copy_case();
  if (key == "single_precision_float" || key == "float_point") return peak_case("fp32");
  if (key == "double_precision_float") return peak_case("fp64");
  if (key == "32_bit_integer") return peak_case("int32");
  return std::nullopt;
}

/// Bytes have binary prefixes, also where early versions write "MB/s".
std::optional<Scale> cuda_z_scale(std::string_view unit) {
  std::string name{unit};
  if (name.size() == 4 && name.ends_with("B/s")) name.insert(1, "i");
  return parse_unit(name);
}

class CudaZLog {
 public:
  explicit CudaZLog(Collector& collector) : collector_{collector} {}

  void read(std::string_view line) {
    const auto [label, text] = cut_at(line, ":");
    const std::string key = slug(label);
    if (key.ends_with("_information")) describes_memory_ = key == "memory_information";
    if (key == "cuda_z_report") start_report();
    if (text.empty()) return;
    if (key == "name") {
      device_.name = text;
      id_.clear();
    } else if (key == "driver_version") {
      device_.driver = text;
    } else if (std::optional<Result> result = cuda_z_case(key)) {
      add(from_tool("CUDA-Z", std::move(*result)), text);
    } else if (key.ends_with("_bit_integer") && parse_number(first_word(text))) {
      collector_.count_unmapped();
    } else {
      read_device_fact(key == "clock_rate" && describes_memory_ ? "memory_clock_rate" : key, text,
                       device_);
    }
  }

 private:
  void start_report() {
    collector_.start_run();
    device_ = cuda_card(unnamed_device);
    id_.clear();
  }

  /// `text` is "5900 MiB/s" or "--".
  void add(Result result, std::string_view text) {
    const std::string_view number = first_word(text);
    const std::optional<Scale> scale = cuda_z_scale(trim(text.substr(number.size())));
    const bool has_unit = scale && scale->unit == result.unit;
    double factor = scale ? scale->factor : 1;
    if (result.benchmark == bench::transfer_d2d) {
      factor *= 2;
      add_caveat(
          result,
          "Doubled, since CUDA-Z counts each byte once, and gpubench as read and as written.");
    } else if (result.unit == Unit::gigabytes) {
      add_caveat(result,
                 "Converted from CUDA-Z's binary prefixes, at a size that it does not state.");
    }
    if (!has_unit && parse_number(number)) return;  // The report stops here.
    set_printed_figure(result, has_unit ? number : text, factor);
    if (id_.empty()) id_ = collector_.new_device(device_);
    result.device = id_;
    collector_.add(std::move(result));
  }

  Collector& collector_;
  DeviceInfo device_ = cuda_card(unnamed_device);
  bool describes_memory_ = false;
  std::string id_;
};

}  // namespace

void read_cuda_z_log(std::string_view text, Collector& collector) {
  CudaZLog log{collector};
  Lines lines{text};
  while (const auto line = lines.next()) log.read(*line);
}

}  // namespace gpubench::imports
