#include "cli/network/coordinator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "cli/network/roster.hpp"
#include "cli/network/schedule.hpp"
#include "core/error.hpp"
#include "core/names.hpp"
#include "core/statistics.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "report/verdict/fleet/pairs.hpp"

namespace gpubench::network {
namespace {

constexpr const char* host_device = "host";

std::int64_t power_of_two_within(double bytes) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
}

/// A partner that only ran out of time was waiting for the other node.
bool did_its_part(const NodeReport& report) {
  return report.failure.empty() && std::ranges::none_of(report.results, [](const Result& it) {
           return it.status == Status::error;
         });
}

/// The first node's worker has gone, so nothing more can be asked of any node.
struct CutShort : std::exception {};

class Coordinator {
 public:
  Coordinator(const Cluster& cluster, const Plan& plan, const std::vector<NodeReport>& descriptions)
      : cluster_{cluster}, plan_{plan}, roster_{cluster.nodes, descriptions} {
    choose_carrier();
  }

  Measured measure() && {
    try {
      step("opening the cards", orders_for_all(NetworkStep::prepare));
      const std::vector<Round> rounds =
          plan_.all_pairs ? all_pairs(roster_.size()) : sampled_pairs(roster_.size());
      measure_rounds("round", rounds);
      // Pairs that share an uplink slow each other, so slow ones get a quiet network.
      measure_rounds("repeat",
                     few_at_once(slow_pairs(), 2 * rounds.size(), std::max(1, roster_.size() / 8)));
      measure_collectives();
      roster_.update(step("reading the counters", orders_for_all(NetworkStep::describe)));
    } catch (const CutShort&) {
      return {outcome(false), false};
    }
    return {outcome(true), roster_.can_all_leave()};
  }

 private:
  void choose_carrier() {
    const int cards = roster_.usual_cards();
    common_.by_nccl = plan_.by_nccl.value_or(cards > 0);
    if (common_.by_nccl && cards == 0) {
      throw UsageError{
          "impl=nccl needs NVIDIA cards and NCCL. `gpubench doctor` says what is missing."};
    }
    common_.rails = common_.by_nccl ? cards : 1;
    for (int node = 0; node < roster_.size(); ++node) {
      if (!common_.by_nccl || !roster_.answers(node)) continue;
      if (roster_.cards_of(node) >= cards) {
        card_memory_ = std::min(card_memory_, roster_.machine(node).devices.front().memory_bytes);
        if (roster_.cards_of(model_node_) < cards) model_node_ = node;
        continue;
      }
      roster_.excuse(node,
                     {.id = "few_cards",
                      .seen = fmt::format("it has {} of the {} cards with NCCL that its peers have",
                                          roster_.cards_of(node), cards),
                      .next_step = "Run `gpubench doctor` on it."},
                     true);
    }

    // MPI's rate is highest with many messages under way, and NCCL's with one large one.
    const std::int64_t room =
        common_.by_nccl
            ? std::min(512 * MiB, power_of_two_within(static_cast<double>(card_memory_) / 8))
            : 128 * MiB;
    common_.bytes = plan_.bytes.value_or(common_.by_nccl ? room / 2 : 4 * MiB);
    common_.slots = static_cast<int>(std::clamp<std::int64_t>(room / common_.bytes, 1, 64));
    for (int rail = 0; rail < common_.rails; ++rail) rail_cases_.push_back(rail_case(rail));
  }

  Result case_on(int rail, BenchmarkName benchmark) const {
    return {
        .device = common_.by_nccl ? roster_.machine(model_node_).devices.at(rail).id : host_device,
        .benchmark = benchmark,
        .params = {{param::impl, common_.by_nccl ? "nccl" : "mpi"}},
        .headline = true,
        .unit = Unit::gigabytes,
        .better = Better::higher};
  }

  Limit expected_limit(int rails) const {
    const double rate = plan_.rail_rate.value_or(0);
    const std::string each = fmt::format("{:g} Gbit/s, as expected", 8 * rate);
    return {rails * rate, rails == 1 ? each : fmt::format("{} x {}", rails, each)};
  }

  /// What all figures of one rail have in common.
  Result rail_case(int rail) const {
    Result result = case_on(rail, bench::network_bandwidth);
    if (plan_.rail_rate) {
      result.limit = expected_limit(1);
      return result;
    }
    result.limit = roster_.usual_rail_limit(common_.by_nccl ? std::optional{rail} : std::nullopt);
    if (result.limit && common_.by_nccl && roster_.has_distant_nic(rail)) {
      result.details.set("distant_nic", true);
    }
    return result;
  }

  NodeOrder order_for(int node, NetworkStep what) const {
    NodeOrder order = common_;
    order.node = node;
    order.step = what;
    return order;
  }

  std::vector<NodeOrder> orders_for_all(NetworkStep what) const {
    std::vector<NodeOrder> orders;
    for (int node = 0; node < roster_.size(); ++node) {
      if (what == NetworkStep::describe ? roster_.answers(node) : roster_.takes_part(node)) {
        orders.push_back(order_for(node, what));
      }
    }
    return orders;
  }

  /// Takes the nodes that do not do their part off the roster.
  std::vector<NodeReport> step(const std::string& title, const std::vector<NodeOrder>& orders) {
    if (orders.empty()) return {};
    under_way_ = title;
    cluster_.announce(title, [this] { return outcome(false); });
    std::optional<std::vector<NodeReport>> reports = cluster_.exchange(orders);
    if (!reports) throw CutShort{};
    ++common_.serial;

    std::map<int, const NodeReport*> by_node;
    for (const NodeReport& report : *reports) by_node[report.node] = &report;
    for (const NodeOrder& order : orders) {
      if (!by_node.contains(order.node)) roster_.mark_silent(order.node, "in " + title);
    }
    for (const NodeOrder& order : orders) {
      if (!by_node.contains(order.node)) continue;
      const NodeReport& report = *by_node[order.node];
      const Problem why{.id = "failed_case", .seen = "in " + title + ", " + report.failure};
      const bool has_partner = order.step == NetworkStep::pair && by_node.contains(order.partner);
      const NodeReport* partner = has_partner ? by_node[order.partner] : nullptr;
      const bool is_alone = order.step == NetworkStep::prepare;
      if (report.is_stuck) {
        // One that waits for another node cannot be told from one that hangs by itself.
        roster_.mark_stuck(order.node, why, is_alone || (has_partner && did_its_part(*partner)));
      } else if (!report.failure.empty() && (is_alone || (has_partner && partner->is_stuck))) {
        // It would leave each later partner waiting too.
        roster_.excuse(order.node, why, true);
      }
    }
    return std::move(*reports);
  }

  void measure_rounds(const char* noun, const std::vector<Round>& rounds) {
    for (std::size_t number = 0; number < rounds.size(); ++number) {
      std::vector<NodeOrder> orders;
      std::map<int, int> partners;
      for (const auto& [one, other] : rounds[number]) {
        if (!roster_.takes_part(one) || !roster_.takes_part(other)) continue;
        // Pairs start on different rails, which spares the uplinks that they share.
        const int first_rail = static_cast<int>(orders.size() / 2) % common_.rails;
        for (const auto& [node, partner] : {Pair{one, other}, Pair{other, one}}) {
          NodeOrder& order = orders.emplace_back(order_for(node, NetworkStep::pair));
          order.partner = partners[node] = partner;
          order.first_rail = first_rail;
        }
      }
      const std::string title = fmt::format("{} {} of {}", noun, number + 1, rounds.size());
      for (const NodeReport& report : step(title, orders)) {
        if (roster_.answers(partners[report.node])) keep_figures(partners[report.node], report);
      }
    }
  }

  static void take_outcome(Result& result, const Result& measured) {
    if (measured.status != Status::ok) {
      result.reject(measured.status, measured.reason);
      return;
    }
    result.rounds = measured.rounds;
    result.value = median(measured.rounds.at(0));
  }

  /// Of two measurements the faster counts, since nothing makes a bad link faster, unless one
  /// fails.
  void keep_figures(int sender, const NodeReport& report) {
    std::vector<Result> measured = report.results;
    for (int rail = 0; rail < common_.rails && !report.failure.empty(); ++rail) {
      measured.push_back({.params = {{param::rail, rail}},
                          .status = report.is_stuck ? Status::timeout : Status::error,
                          .reason = report.failure});
    }
    for (const Result& it : measured) {
      const auto rail = static_cast<int>(it.params.number(param::rail).value_or(0));
      Result result = rail_cases_.at(rail);
      result.params = Fields{
          {param::from, roster_.name(sender)},
          {param::to, roster_.name(report.node)},
          {param::rail, rail},
          {param::bytes,
           common_.bytes}}.with(result.params);
      take_outcome(result, it);
      if (!plan_.rail_rate && result.limit && result.value > 1.1 * result.limit->value) {
        result.limit.reset();
        has_bypassed_nic_ = true;
      }
      Result& kept = rails_.try_emplace({sender, report.node, rail}, result).first->second;
      if (is_failure(kept.status)) continue;
      if (is_failure(result.status) || result.value > kept.value) kept = result;
    }
  }

  /// The slowest first.
  std::vector<Pair> slow_pairs() const {
    std::map<std::string, int> ranks;
    for (int node = 0; node < roster_.size(); ++node) ranks[roster_.name(node)] = node;
    Run run = figures();
    const std::vector<fleet::PairLog> logs = fleet::take_pair_logs(run, "");
    std::vector<Pair> slow;
    for (const fleet::NodePair& pair : fleet::judge_pair_logs(logs, fleet::usual_pair_tolerance)) {
      if (pair.state != fleet::PairState::slow) continue;
      slow.emplace_back(std::minmax(ranks[*pair.hosts.begin()], ranks[*pair.hosts.rbegin()]));
    }
    return slow;
  }

  /// Gigabytes on a fast network. On a slow one, what its slowest rail moves in a fifth of a
  /// second.
  std::int64_t collective_bytes() const {
    auto bytes =
        static_cast<double>(common_.by_nccl ? std::min(4 * GiB, card_memory_ / 16) : 64 * MiB);
    for (const auto& [key, result] : rails_) {
      if (result.value) bytes = std::min(bytes, 0.2e9 * *result.value * common_.rails);
    }
    const double least = std::max(1.0 * MiB, 64.0 * common_.rails * roster_.size());
    return plan_.bytes.value_or(power_of_two_within(std::max(bytes, least)));
  }

  void measure_collectives() {
    std::vector<NodeOrder> orders = orders_for_all(NetworkStep::collectives);
    const bool has_broken_rail = std::ranges::any_of(
        rails_, [](const auto& it) { return it.second.status > Status::wrong; });
    Result common = case_on(0, bench::collective_all_reduce);
    const std::int64_t bytes = collective_bytes();
    common.params = common.params.with({{param::nodes, roster_.size()},
                                        {param::ranks, roster_.size() * common_.rails},
                                        {param::bytes, bytes}});
    if (std::ssize(orders) < roster_.size() || has_broken_rail) {
      common.reject(Status::skipped, "it would hang on a node or a rail that has failed");
      collectives_ = {common};
      return;
    }
    for (NodeOrder& order : orders) {
      order.bytes = bytes;
      order.slots = common_.by_nccl ? 4 : 1;
    }
    for (const NodeReport& report : step("the collectives", orders)) {
      keep_collectives(common, report);
    }
    for (Result& result : collectives_) {
      if (result.benchmark != bench::collective_all_reduce) continue;
      result.limit = plan_.rail_rate ? expected_limit(common_.rails) : roster_.usual_node_limit();
    }
  }

  /// A sample is over when the last node has finished it.
  void keep_collectives(const Result& common, const NodeReport& report) {
    std::vector<Result> measured = report.results;
    if (!report.failure.empty()) {
      measured.push_back(
          {.benchmark = common.benchmark, .status = Status::error, .reason = report.failure});
    }
    for (Result& it : measured) {
      auto kept = std::ranges::find(collectives_, it.benchmark, &Result::benchmark);
      if (kept == collectives_.end()) kept = collectives_.insert(kept, common);
      kept->benchmark = it.benchmark;
      if (kept->status != Status::ok) continue;
      it.reason = "on " + roster_.name(report.node) + ", " + it.reason;
      if (!kept->rounds.empty() && !it.rounds.empty()) {
        std::ranges::transform(it.rounds[0], kept->rounds[0], it.rounds[0].begin(),
                               std::ranges::min);
      }
      take_outcome(*kept, it);
    }
  }

  Run figures() const {
    Run run = roster_.machine(0);
    run.devices = roster_.machine(model_node_).devices;
    if (!common_.by_nccl) {
      run.devices = {
          {.id = host_device, .backend = "mpi", .kind = DeviceKind::cpu, .name = run.host.cpu}};
    }
    for (const auto& [key, result] : rails_) run.results.push_back(result);
    run.results.insert(run.results.end(), collectives_.begin(), collectives_.end());
    return run;
  }

  Run outcome(bool complete) const {
    Run run = figures();
    run.complete = complete;
    run.seconds = stopwatch_.seconds();
    run.recorded = roster_.verdict();
    if (!complete) {
      run.recorded.gaps.push_back({"incomplete", "the test was cut short in " + under_way_});
    }
    if (has_bypassed_nic_) {
      run.recorded.notes.push_back(
          {.id = "nic_bypassed",
           .seen = "some rails are faster than their NIC, so the data took another way too, such "
                   "as NVLink between nodes. Those are judged only against each other"});
    }
    const std::vector<DeviceInfo>& cards = roster_.machine(0).devices;
    if (!plan_.by_nccl && !common_.by_nccl && !cards.empty()) {
      run.recorded.gaps.push_back(
          {.id = "nccl_unusable",
           .seen = "the cards' own rails were not measured",
           .next_step =
               cards.front().collective_library.value_or(CollectiveLibraryInfo{}).problem});
    }
    return run;
  }

  const Cluster& cluster_;
  const Plan& plan_;
  Stopwatch stopwatch_;
  Roster roster_;
  NodeOrder common_;
  int model_node_ = 0;  ///< One that has all the usual cards.
  std::int64_t card_memory_ = 1024 * GiB;
  std::string under_way_;
  bool has_bypassed_nic_ = false;
  std::vector<Result> rail_cases_;
  std::map<std::tuple<int, int, int>, Result> rails_;  ///< By sender, receiver and rail.
  std::vector<Result> collectives_;
};

}  // namespace

Measured measure_network(const Cluster& cluster, const Plan& plan) {
  std::vector<NodeOrder> orders;
  orders.reserve(cluster.nodes);
  for (int node = 0; node < cluster.nodes; ++node) orders.push_back({.node = node});
  const std::optional<std::vector<NodeReport>> descriptions = cluster.exchange(orders);
  if (!descriptions) {
    throw NoDeviceError{"the test ended before the nodes had described themselves."};
  }
  return Coordinator{cluster, plan, *descriptions}.measure();
}

}  // namespace gpubench::network
