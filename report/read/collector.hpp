#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "report/read/combine.hpp"
#include "report/read/sheet.hpp"

namespace gpubench::imports {

/// Gathers what the readers find in a file into a run for each machine and set-up. Throws
/// UsageError past the limits on devices and figures.
class Collector {
 public:
  explicit Collector(Warn warn) : warn_{std::move(warn)} {}

  /// What follows is the output of this command, on this host. Either may be unknown.
  void start_command(std::string host, std::string command);
  /// Keeps an `export` or an `unset`, which holds for all later commands.
  void add_shell_setting(std::string command) { shell_settings_.push_back(std::move(command)); }
  const std::vector<std::string>& shell_settings() const { return shell_settings_; }
  /// What follows is another run of the tool, with devices of its own.
  void start_run();

  /// What follows belongs to this machine, as measured at this time.
  Run& machine(const std::string& host, const std::string& time = "");
  const std::string& current_host() const { return parts_[current_].part.run.host.name; }

  /// Gives its id. One with none gets its back end's name and `number`, or the next that is free.
  std::string new_device(DeviceInfo info, std::int64_t number = 0);
  /// The same, unless the run has had a device of this `identity` before.
  std::string device(const std::string& identity, DeviceInfo info, std::int64_t number = 0);

  /// A case that comes again starts another run on the same devices.
  void add(Result result);

  /// To the last machine that has a result.
  void add_gap(Problem gap);
  std::size_t failures() const { return failures_; }
  void count_unmapped(int figures = 1) { current().run.unmapped += figures; }

  /// Each text once, and ten at most.
  void warn(const std::string& text);

  /// The machines that have results, with their runs combined. Each setting has a headline.
  std::vector<Run> finish() &&;
  int unmapped() const;
  bool is_empty() const { return figures_ == 0; }

 private:
  struct IndexedPart {
    PartialRun part;
    std::map<std::string, std::string> ids;    ///< By identity.
    std::map<std::string, std::size_t> cases;  ///< Indexes into the results.
  };
  PartialRun& current() { return parts_[current_].part; }
  void count_run();
  /// Goes on with another run of the current machine alone, on the same devices.
  void repeat_machine();

  Warn warn_;
  std::set<std::string> warnings_;
  std::string command_host_;
  std::string command_;
  std::vector<std::string> shell_settings_;
  std::vector<IndexedPart> parts_{1};
  /// The parts of the present run, by host and time.
  std::map<std::pair<std::string, std::string>, std::size_t> machines_{{{"", ""}, 0}};
  std::size_t current_ = 0;
  std::size_t figures_ = 0;
  std::size_t failures_ = 0;
  std::size_t runs_ = 1;
};

}  // namespace gpubench::imports
