#include "suites/network/relay.hpp"

#include <chrono>
#include <cstdlib>
#include <future>
#include <thread>

#include <algorithm>
#include "core/units.hpp"
#include "os/process.hpp"
#include "suites/network/node.hpp"

namespace gpubench {
namespace {

constexpr int order_tag = 0;
constexpr int report_tag = 1;

/// Within a step's time limit, a node first gives up on its partner, then on its own work, and
/// still has time to say so.
constexpr double partner_share = 0.7;
constexpr double work_share = 0.85;

/// A node that only waits leaves the cores to others.
void doze() { std::this_thread::sleep_for(std::chrono::microseconds{500}); }

/// Nothing when the work is not done in time. Its thread is then left behind.
template <typename Work>
std::optional<std::invoke_result_t<Work>> within(double seconds, Work work) {
  std::packaged_task<std::invoke_result_t<Work>()> task{std::move(work)};
  auto outcome = task.get_future();
  std::thread{std::move(task)}.detach();
  if (outcome.wait_for(std::chrono::duration<double>{seconds}) != std::future_status::ready) {
    return std::nullopt;
  }
  return outcome.get();
}

class Relay {
 public:
  Relay(const NetworkRequest& request, Mpi& mpi,
        const std::function<std::unique_ptr<Driver>()>& load)
      : limit_{request.timeout_seconds}, mpi_{mpi}, node_{request, mpi, messages_, load} {}

  /// On the first node.
  std::vector<NodeReport> carry_out(const std::vector<NodeOrder>& orders) {
    const Deadline deadline{limit_};
    std::vector<int> awaited;
    for (const NodeOrder& order : orders) {
      if (order.node == 0) continue;
      unless_lost([&] { messages_.post(order.node, order_tag, encode(std::vector{order})); });
      awaited.push_back(order.node);
    }
    for (int node = 1; node < mpi_.size(); ++node) {
      if (std::ranges::count(awaited, node) > 0) continue;
      const NodeOrder idle{.node = node, .step = NetworkStep::idle};
      unless_lost([&] { messages_.post(node, order_tag, encode(std::vector{idle})); });
    }
    // This node's own part may keep it out of MPI, which then sends nothing.
    const Deadline sending{limit_ * (1 - work_share) / 2};
    for (const int node : awaited) {
      while (!messages_.has_sent_all(node) && sending.seconds_left() > 0) doze();
    }

    std::vector<NodeReport> reports;
    for (const NodeOrder& order : orders) {
      if (order.node == 0) reports.push_back(obey(order));
    }
    while (!awaited.empty() && deadline.seconds_left() > 0) {
      std::erase_if(awaited, [&](int node) {
        bool has_spoken = true;
        unless_lost([&] {
          has_spoken = messages_.has_message(node, report_tag);
          if (!has_spoken) return;
          reports.push_back(
              decode_report(messages_.receive(node, report_tag, Deadline{limit_ / 4})));
        });
        return has_spoken;
      });
      doze();
    }
    return reports;
  }

  /// On the others. Their supervisors end a wait for a first node that has gone.
  void follow_one_order() {
    while (!messages_.has_message(0, order_tag)) doze();
    const NodeOrder order = decode_orders(messages_.receive(0, order_tag, Deadline{limit_})).at(0);
    if (order.step != NetworkStep::idle) messages_.post(0, report_tag, encode(obey(order)));
  }

 private:
  /// MPI fails the calls that name a node whose process has died. That node then has no report.
  static void unless_lost(const std::function<void()>& call) {
    try {
      call();
    } catch (const DriverError&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  NodeReport obey(const NodeOrder& order) {
    if (order.step == NetworkStep::abort) mpi_.abort(1);
    if (order.step == NetworkStep::leave) {
      within(limit_, [this] {
        mpi_.finalize();
        return true;
      });
      std::_Exit(0);
    }

    NodeReport report{.node = mpi_.rank()};
    try {
      if (order.step == NetworkStep::describe) {
        report.machine = node_.describe();
      } else if (auto results = within(work_share * limit_, [this, order] {
                   return node_.measure(order, Deadline{partner_share * limit_});
                 })) {
        report.results = std::move(*results);
      } else {
        report.failure = "it hung for " + format_duration(work_share * limit_);
        report.is_stuck = true;
      }
    } catch (const std::exception& error) {
      report.failure = error.what();
    }
    return report;
  }

  double limit_;
  Mpi& mpi_;
  Messages messages_{mpi_};
  NetworkNode node_;
};

}  // namespace

void serve_network(const NetworkRequest& request, const SupervisorLine& supervisor,
                   const std::function<std::unique_ptr<Driver>()>& load) {
  // NCCL has a socket for each peer and channel, which is far above the usual soft limit.
  os::raise_open_file_limit();
  supervisor.hear();
  const std::unique_ptr<Mpi> mpi = start_mpi(find_mpi());
  supervisor.send({.kind = RecordKind::ready, .index = mpi->rank(), .nodes = mpi->size()});

  Relay relay{request, *mpi, load};
  try {
    for (;;) {
      const std::string line = supervisor.hear();
      if (mpi->rank() == 0) {
        supervisor.send(
            {.kind = RecordKind::reports, .reports = relay.carry_out(decode_orders(line))});
      } else {
        relay.follow_one_order();
        supervisor.send({.kind = RecordKind::progress});
      }
    }
  } catch (const std::exception& error) {
    supervisor.send({.kind = RecordKind::fault, .message = error.what()});
    std::_Exit(0);
  }
}

}  // namespace gpubench
