// What clpeak prints, from version 1 to 4. Indentation is not relied on, since pasting loses it.

#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/clpeak.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

class ClpeakLog {
 public:
  explicit ClpeakLog(Collector& collector) : collector_{collector} {}

  void read(std::string_view line) {
    if (!line.empty() && !read_device(line) && !read_title(line)) read_figure(line);
    after_blank_ = line.empty();
  }

  void end_device() {
    collect_clpeak(device_, collector_, Repeats::other_runs);
    device_ = {.backend = device_.backend, .platform = device_.platform};
    test_.clear();
  }

 private:
  /// Identical cards follow each other under one heading, so one that comes again is another run's.
  void note_heading(std::string_view line) {
    if (headings_.insert(line).second) return;
    headings_ = {line};
    collector_.start_run();
  }

  bool read_device(std::string_view line) {
    const auto [label, text] = cut_at(line, ":");
    std::string key = slug(label.substr(0, label.find_last_not_of("0123456789") + 1));
    for (const std::string backend : {"cuda", "metal", "oneapi", "rocm", "vulkan"}) {
      if (key == backend + "_device") key = "device";
    }
    if (line.starts_with("===") && key.ends_with("_backend")) {
      end_device();
      note_heading(line);
      device_ = {.backend = key.substr(0, key.find('_'))};
      return true;
    }
    if (text.empty() || (key != "backend" && key != "platform" && key != "device")) return false;
    // Version 2 lists "Backend" among some devices' properties too.
    if (key == "backend" && !device_.name.empty() && test_.empty() && !after_blank_) return false;
    end_device();
    // Version 1 has no back ends, and prints each platform once.
    if (key == "backend" || (key == "platform" && device_.backend.empty() && label == "Platform")) {
      note_heading(line);
    }
    if (key == "backend") device_ = {.backend = std::string{text}};
    if (key == "platform") device_.platform = text;
    if (key == "device") device_.name = text;
    return true;
  }

  /// "Global memory bandwidth (GBPS)". A title may hold a colon, as in "2:4 sparsity".
  bool read_title(std::string_view line) {
    line = cut_at(line, "(continued)").first;
    const std::size_t bracket = line.rfind(" (");
    const bool has_unit = line.ends_with(')') && bracket != std::string_view::npos;
    const std::string_view unit =
        has_unit ? line.substr(bracket + 2, line.size() - bracket - 3) : "";
    const bool is_remark = contains(line, ":") || line.starts_with('[') || line.starts_with("No ");
    // Blank lines are often left out of a paste.
    const bool sounds_like_test = contains(line, "bandwidth") || contains(line, "compute") ||
                                  contains(line, "latency") || contains(line, "GEMM");
    if (!parse_unit(unit) && (is_remark || !(after_blank_ || sounds_like_test))) return false;
    test_ = line.substr(0, std::min<std::size_t>(has_unit ? bracket : line.size(), 100));
    unit_ = unit.substr(0, 20);
    return true;
  }

  void read_figure(std::string_view line) {
    const auto [label, text] = cut_at(line, ":");
    if (line.starts_with("No ") && contains(line, " precision support")) {
      add({.test = std::string{words_of(line)[1]} + "_precision_compute",
           .status = "unsupported",
           .reason = std::string{cut_at(line, "!").first}});
    } else if (line.starts_with('[')) {
      add(reading_of(test_, "", line));
    } else if (text.empty()) {
      return;
    } else if (slug(label) == "kernel_launch_latency") {
      unit_ = "us";
      add(reading_of(std::string{label}, "", text));
      test_ = "end";  // What follows is no property of the device.
    } else if (!test_.empty()) {
      add(reading_of(test_, label, text));
    } else if (slug(label) == "driver_version") {
      device_.driver = text;
    } else {
      device_.properties.emplace(slug(label), text);
    }
  }

  /// `text` is "12.34", perhaps with a unit or a comparison after it, "[status] reason", or an
  /// error.
  ClpeakReading reading_of(std::string test, std::string_view metric, std::string_view text) const {
    ClpeakReading reading{.test = std::move(test), .metric = std::string{metric}, .unit = unit_};
    const std::vector<std::string_view> words = words_of(text);
    const std::string first = slug(words.front());
    if (first == "unsupported" || first == "skipped" ||
        (first == "error" && text.starts_with('['))) {
      reading.status = first;
      reading.reason = text.starts_with('[') ? cut_at(text, "]").second : text;
    } else if (!text.starts_with('[')) {
      reading.value = parse_number(words.front()) ? words.front() : text;
      if (words.size() > 1 && parse_unit(words[1])) reading.unit = words[1];
    } else {
      reading.test.clear();  // Another program's remark.
    }
    return reading;
  }

  void add(ClpeakReading reading) {
    if (device_.readings.size() == 100'000) {
      throw UsageError{"it has more than the limit of 100000 figures for one device"};
    }
    device_.readings.push_back(std::move(reading));
  }

  Collector& collector_;
  ClpeakDevice device_;
  std::set<std::string_view> headings_;
  std::string test_;
  std::string unit_;
  bool after_blank_ = true;
};

}  // namespace

void read_clpeak_log(std::string_view text, Collector& collector) {
  ClpeakLog log{collector};
  Lines lines{without_cut_number(text, 2)};
  while (const auto line = lines.next()) log.read(trim(*line));
  log.end_device();
}

}  // namespace gpubench::imports
