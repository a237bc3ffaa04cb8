#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/protocol.hpp"
#include "core/stopwatch.hpp"
#include "suites/harness/control.hpp"
#include "suites/harness/device_context.hpp"
#include "suites/harness/driver_checkup.hpp"

namespace gpubench {

class Trial;

/// One worker's share of a round: the driver, the device, and its peers once a case asks for them.
class Session {
 public:
  Session(MeasureRequest request, const std::function<std::unique_ptr<Driver>()>& load);

  /// Fills the pool with the host memory that the cases will ask for, as far as there is plenty.
  void stock_up();
  /// Runs one round of a case, on the request's device or on a peer of it. A failure becomes its
  /// status.
  Result run(Result planned);

  /// Gets the result so far of a long case.
  std::function<void(const Result&)> on_progress;

  const Sampling& sampling() const { return request_.sampling; }
  int round() const { return request_.round; }
  /// Of the device whose case is running.
  DeviceContext& context() { return context_at(request_.device); }
  /// Throws Skip when the device is no peer of this one.
  DeviceContext& peer(const std::string& id);
  std::vector<DeviceContext*> peers();

  /// For a collective: this device and the first of its peers. Throws Skip when there are too few.
  std::vector<DeviceContext*> ranks(std::size_t count);
  /// Joins so many of `ranks` by the vendor's library. That takes a second or more, so it is kept
  /// until a case of another suite comes, and so is any peer access among them.
  Communicator& communicator(std::size_t count);

  /// From before the driver was loaded until the device had its context and queues.
  double start_seconds() const { return start_seconds_; }
  Pattern fresh_pattern();
  /// Waits for every queue, whatever state it is in.
  void drain();
  void release_kept_buffers();

  /// Made once for each device.
  const DriverCheckup& checkup();
  /// The names of checks that need to pass only once.
  std::set<std::string>& verified() { return verified_; }
  /// Whether the device may have gone back to its idle clocks since `note_load`.
  bool has_cooled() const;
  void note_load() { since_load_[request_.device.index] = {}; }

 private:
  DeviceContext& context_at(const DeviceAddress& address);
  void turn_to(const std::string& id);
  void end_collectives();
  void run_case(Result& result);
  void run_beside_control(Trial& trial, void (*benchmark)(Trial&));
  void collect_xids(Result& result);

  MeasureRequest request_;
  std::unique_ptr<Driver> driver_;
  std::map<int, DeviceContext> contexts_;
  std::map<std::vector<Device*>, std::unique_ptr<Communicator>> communicators_;
  std::set<Device*> in_collectives_;
  std::map<int, DriverCheckup> checkups_;
  std::map<int, Stopwatch> since_load_;
  std::set<std::string> verified_;
  Controls controls_;
  double start_seconds_ = 0;
  std::uint32_t patterns_made_ = 0;
};

}  // namespace gpubench
