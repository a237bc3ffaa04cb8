#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/verdict/health/assessment.hpp"

/// Prometheus's text format, for node_exporter's textfile collector. docs/monitoring.md lists the
/// metrics.
namespace gpubench::prometheus {

using Labels = std::vector<std::pair<std::string_view, std::string>>;

/// A gauge. The collector wants the same help for it in every file.
struct Metric {
  std::string_view name;
  std::string_view help;
};

/// Gathers the series of one file.
class Exposition {
 public:
  /// Every series gets `command` as a label, so that the files of several commands can lie in one
  /// folder.
  explicit Exposition(std::string command) : command_{std::move(command)} {}

  /// The machine of all series that follow.
  void set_host(std::string host) { host_ = std::move(host); }

  /// Labels with no value are left out. Of two series with the same labels, the first is kept.
  void add(const Metric& metric, Labels labels, double value);

  void add_verdict(const Verdict& verdict);
  /// `time` may be empty, as that of most logs is.
  void add_run(const std::string& time, bool complete, std::span<const DeviceInfo> devices);
  /// Its status, and its figure in the base unit.
  void add_case(const Result& result);

  /// Its verdict, with its headlines and failures, or with every point. Of several runs of one
  /// machine, only the latest stays.
  void add_machine(const health::Assessment& machine, bool every_point = false);

  std::string text() const;

 private:
  struct Family {
    std::string_view help;
    /// By host, and then by labels as they are written.
    std::map<std::string, std::map<std::string, double>> values;
  };

  std::string command_;
  std::string host_;
  std::map<std::string, std::pair<std::string, Outcome>> latest_;  ///< By host.
  std::map<std::string_view, Family> families_;
};

/// What tells a case from the others of its machine, and one more label.
Labels labels_of(const Result& result, std::string_view name = "", std::string value = "");

}  // namespace gpubench::prometheus
