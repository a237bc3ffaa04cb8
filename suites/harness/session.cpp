#include "suites/harness/session.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <cmath>
#include "backends/host/available_memory.hpp"
#include "backends/host/numa.hpp"
#include "core/case_names.hpp"
#include "core/lists.hpp"
#include "core/stopwatch.hpp"
#include "suites/fpga/forms.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/trial.hpp"

namespace gpubench {
namespace {

/// Whether the call got through. For tidying up after a failure that is already being reported.
bool attempt(const std::function<void()>& call) {
  try {
    call();
    return true;
  } catch (const DriverError&) {
    return false;
  }
}

}  // namespace

Session::Session(MeasureRequest request, const std::function<std::unique_ptr<Driver>()>& load)
    : request_{std::move(request)} {
  const Stopwatch stopwatch;
  driver_ = load();
  context().queue().wait();
  start_seconds_ = stopwatch.seconds();
  // The first reading starts the sensors' library, and its watch for Xid events.
  context().device().conditions();
}

DeviceContext& Session::context_at(const DeviceAddress& address) {
  if (!contexts_.contains(address.index)) {
    DeviceContext& opened =
        contexts_.emplace(address.index, driver_->open(address.index)).first->second;
    opened.begin_case(opened.info().numa_node);
  }
  return contexts_.at(address.index);
}

DeviceContext& Session::peer(const std::string& id) {
  const auto found = std::ranges::find(request_.peers, id, &DeviceAddress::id);
  if (found == request_.peers.end()) {
    throw Skip{id + " is not another selected device of the same driver"};
  }
  return context_at(*found);
}

std::vector<DeviceContext*> Session::peers() {
  return map_to_vector(request_.peers, [&](const DeviceAddress& it) { return &context_at(it); });
}

std::vector<DeviceContext*> Session::ranks(std::size_t count) {
  if (count > request_.peers.size() + 1) throw Skip{"too few devices are selected"};
  std::vector<DeviceContext*> all{&context()};
  for (const DeviceAddress& peer : std::span{request_.peers}.first(count - 1)) {
    all.push_back(&context_at(peer));
  }
  for (DeviceContext* rank : all) in_collectives_.insert(&rank->device());
  return all;
}

Communicator& Session::communicator(std::size_t count) {
  std::vector<Device*> devices;
  for (DeviceContext* rank : ranks(count)) devices.push_back(&rank->device());
  std::unique_ptr<Communicator>& kept = communicators_[devices];
  if (!kept) kept = driver_->connect(devices);
  if (!kept) throw Skip{"this driver has no library of collectives"};
  return *kept;
}

void Session::end_collectives() {
  communicators_.clear();
  const std::set<Device*> devices = std::exchange(in_collectives_, {});
  for (Device* device : devices) {
    for (Device* peer : devices) {
      if (peer != device) device->set_peer_access(*peer, false);
    }
  }
}

Pattern Session::fresh_pattern() {
  return {scramble(scramble(static_cast<std::uint32_t>(request_.round) + 1) + ++patterns_made_)};
}

void Session::drain() {
  for (auto& entry : contexts_) {
    for (const int index : {0, 1}) attempt([&] { entry.second.queue(index).wait(); });
  }
}

void Session::collect_xids(Result& result) {
  attempt([&] { result.conditions.absorb({.xids = context().device().conditions().xids}); });
}

void Session::release_kept_buffers() {
  for (auto& [index, open] : contexts_) open.release_kept_buffers();
}

const DriverCheckup& Session::checkup() {
  const int index = request_.device.index;
  if (!checkups_.contains(index)) checkups_.emplace(index, check_up_on(context()));
  return checkups_.at(index);
}

bool Session::has_cooled() const {
  // A card keeps its clocks through the set-up of the next case, but not through another's turn.
  const auto load = since_load_.find(request_.device.index);
  return load == since_load_.end() || load->second.seconds() > 0.05;
}

void Session::turn_to(const std::string& id) {
  const auto peer = std::ranges::find(request_.peers, id, &DeviceAddress::id);
  if (peer == request_.peers.end()) return;
  std::swap(*peer, request_.device);
  std::ranges::sort(request_.peers, {}, &DeviceAddress::index);
  context().device().conditions();  // Starts the watch for its Xid events.
}

void Session::run_beside_control(Trial& trial, void (*benchmark)(Trial&)) {
  const std::optional<Control> control =
      sampling().controls ? control_for(trial.info(), trial.result()) : std::nullopt;
  if (!control) {
    benchmark(trial);
    return;
  }
  const double before = controls_.seconds_of(*control);
  const HostPressure pressure;
  benchmark(trial);
  trial.note("host_pressure", pressure.waiting_share());
  trial.note("stolen_share", pressure.stolen_share());
  trial.note("control", name_of(*control));
  trial.note("control_seconds", std::sqrt(before * controls_.seconds_of(*control)));
}

void Session::run_case(Result& result) {
  if (!is_collective(result)) end_collectives();
  turn_to(result.device);
  const std::optional<double> asked = result.params.number("numa_node");
  const std::optional<int> node = asked ? static_cast<int>(*asked) : context().info().numa_node;
  for (auto& [index, open] : contexts_) open.begin_case(open.info().numa_node);
  context().begin_case(node);
  // NCCL puts each rank's threads and host buffers beside that rank's card, but only within the
  // CPUs and the memory policy that it inherits. Under a binding, all would be beside the first
  // card.
  const bool places_itself = is_collective(result) && result.params.text(param::impl) != "builtin";
  const NumaBinding binding{places_itself ? std::nullopt : node};
  if (asked && !binding.holds()) throw Skip{"this process may not use that NUMA node"};

  Trial trial{*this, result};
  run_beside_control(trial, form_for(trial.info(), benchmark_named(result.benchmark)).run);
  if (result.rounds.size() != 1) throw std::logic_error{"the benchmark must measure once"};
  for (auto& [index, open] : contexts_) open.verify_launches();
  if (context().distrusts_kernels()) {
    trial.warn("the device's kernels failed to fill or check a buffer, so the host did that");
  }
}

void Session::stock_up() {
  // Every card's worker does this at the same moment, and each would count on the same free memory.
  const std::size_t share = available_host_memory() / (request_.peers.size() + 1);
  if (context().info().shares_host_memory) return;
  // The pool keeps up to four kinds of buffer, and half of the share stays free.
  const auto largest = static_cast<double>(std::min<std::size_t>(share / 8, GiB));
  const NumaBinding binding{context().info().numa_node};
  // Backwards, so that a sweep's largest buffer comes first and serves all its other points.
  for (Result& planned : std::views::reverse(request_.cases)) {
    const Benchmark& benchmark = benchmark_named(planned.benchmark);
    if (benchmark.stock_up == nullptr || planned.params.number(param::bytes) > largest) continue;
    context().begin_case(context().info().numa_node);
    Trial trial{*this, planned};
    benchmark.stock_up(trial);
  }
}

Result Session::run(Result planned) {
  Result result = std::move(planned);
  try {
    run_case(result);
  } catch (const HostMemoryShortage& shortage) {
    result.reject(Status::skipped, shortage.what());
    result.details.set("short_of", "host memory");
  } catch (const Skip& skip) {
    result.reject(Status::skipped, skip.what());
  } catch (const std::bad_alloc&) {
    result.reject(Status::skipped, "it does not fit in the host's memory");
  } catch (const WrongAnswer& wrong) {
    result.reject(Status::wrong, wrong.what());
  } catch (const std::exception& error) {
    result.reject(Status::error, error.what());
  }
  if (is_failure(result.status)) collect_xids(result);
  return result;
}

}  // namespace gpubench
