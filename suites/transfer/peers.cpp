// What peer access allows beside one copy at a time: kernels that use another device's memory, and
// copies to all other devices at once. transfer.peer covers every pair, so these take only a few.

#include <list>

#include "suites/harness/catalogue.hpp"
#include "suites/memory/latency.hpp"
#include "suites/shared/sizes.hpp"
#include "suites/shared/streaming.hpp"
#include "suites/transfer/engine_copy.hpp"
#include "suites/transfer/peer_access.hpp"

namespace gpubench {
namespace {

DeviceContext& named_peer(Trial& trial) {
  return trial.session().peer(trial.result().params.text(param::peer));
}

void copy_with_peer_by_kernel(Trial& trial) {
  DeviceContext& here = trial.context();
  DeviceContext& there = named_peer(trial);
  const PeerAccess access{here, {&there}};
  const bool reads = trial.is(param::operation, "read");
  DeviceContext& from = reads ? there : here;
  DeviceContext& to = reads ? here : there;

  const std::size_t bytes = kernel_bytes(trial);
  const Content content = trial.fresh_pattern().content();
  const Buffer target = to.allocate(bytes);
  const Buffer source = from.make_buffer(bytes, content);
  trial.measure(Work{bytes}, to.holds(target, content, "the kernel's copy"),
                copy_by_kernel(here, source, target));
}

void chase_through_peer(Trial& trial) {
  DeviceContext& there = named_peer(trial);
  const PeerAccess access{trial.context(), {&there}};
  chase_addresses_in(trial, there);
}

/// Each receiver's queue drives its own copy, since copies on one queue would take turns.
void copy_to_all_peers(Trial& trial) {
  const std::vector<DeviceContext*> peers = trial.session().peers();
  const PeerAccess access{trial.context(), peers};
  const std::size_t bytes = trial.size(param::bytes);
  std::list<EngineCopy> copies;
  std::vector<Check> checks;
  checks.reserve(peers.size());
  for (DeviceContext* peer : peers) {
    checks.push_back(copies.emplace_back(trial, trial.context(), *peer, bytes).check());
  }
  const auto start_all = [&](Queue& /*queue*/) {
    auto peer = peers.begin();
    for (const EngineCopy& copy : copies) copy.enqueue((*peer++)->queue());
  };
  const auto wait_for_all = [&] {
    for (DeviceContext* peer : peers) peer->queue().flush();
    for (DeviceContext* peer : peers) peer->queue().wait();
  };
  trial.note("peers", peers.size());
  trial.measure(Work{peers.size() * bytes}, all_checks(checks), start_all,
                {.clock = Clock::host, .wait_for_others = wait_for_all});
}

/// The first device's neighbour, and the last device, which is usually the farthest.
Values nearest_and_farthest(const Scope& scope) {
  if (scope.peers.empty() || scope.place() > 0 || !scope.device.has(Feature::peer_access)) {
    return {};
  }
  if (scope.peers.size() == 1) return {scope.peers.front().id};
  return {scope.peers.front().id, scope.peers.back().id};
}

Values reads_and_writes(const Scope& scope) {
  return scope.setting.find(param::peer) == nullptr ? Values{} : Values{"write", "read"};
}

bool has_no_sample_pair(const Scope& scope) {
  return scope.place() > 0 && scope.setting.find(param::peer) == nullptr;
}

std::string refuse_without_access(const Scope& scope) {
  if (scope.peers.empty()) return needs_second_device;
  return scope.device.has(Feature::peer_access) ? "" : "this driver has no peer access";
}

}  // namespace

std::vector<Benchmark> peer_benchmarks() {
  const Axis peer{.name = param::peer, .kind = AxisKind::device, .defaults = nearest_and_farthest};
  return {
      {.name = bench::transfer_peer_kernel,
       .summary = "A kernel's copy to or from the memory of another device",
       .unit = Unit::gigabytes,
       .concurrency = Concurrency::with_peers,
       .axes = {peer, choice_axis(param::operation, {"write", "read"}, reads_and_writes),
                bytes_from(peer_bytes)},
       .is_left_out = has_no_sample_pair,
       .refusal = refuse_without_access,
       .run = copy_with_peer_by_kernel,
       .bound = bound_by(Bottleneck::peer_link)},
      {.name = bench::transfer_peer_latency,
       .summary = "One load by a kernel from the memory of another device",
       .unit = Unit::nanoseconds,
       .better = Better::lower,
       .concurrency = Concurrency::with_peers,
       // Beyond the L1 cache, which is the only one of its own that keeps a peer's lines.
       .axes = {peer, bytes_axis(always({2 * MiB}))},
       .is_left_out = has_no_sample_pair,
       .refusal = refuse_without_access,
       .run = chase_through_peer},
      {.name = bench::transfer_one_to_all,
       .summary = "The first device's copies to all the others at once, added up",
       .unit = Unit::gigabytes,
       .concurrency = Concurrency::with_peers,
       .axes = {bytes_from(peer_bytes)},
       .is_left_out = has_no_sample_pair,
       .refusal =
           [](const Scope& scope) {
             const bool can = !scope.peers.empty() && scope.device.copies_directly();
             return can ? "" : refuse_without_access(scope);
           },
       .run = copy_to_all_peers,
       // Some peers may be reached by NVLink, and others by PCIe.
       .bound = bound_by(Bottleneck::none)},
  };
}

}  // namespace gpubench
