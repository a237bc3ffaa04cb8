#include <fmt/core.h>

#include <algorithm>

#include "backends/host/machine.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/fleet_expectations.hpp"
#include "cli/network/coordinator.hpp"
#include "cli/outputs.hpp"
#include "cli/setup/device_choice.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/stopwatch.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"
#include "report/render/csv.hpp"
#include "report/render/fleet/render.hpp"

namespace gpubench {
namespace {

struct NetworkOptions {
  std::vector<std::string> expected;
  std::vector<std::string> settings;
  std::vector<std::string> devices;
  std::optional<double> timeout_seconds;
  std::string host;
  bool all_pairs = false;
  bool strict = false;
  OutputOptions output{.formats = {Format::table, Format::json, Format::csv, Format::html,
                                   Format::markdown, Format::junit},
                       .kind = FileKind::result};

  double step_seconds() const { return timeout_seconds.value_or(90); }
};

network::Plan plan_from(const NetworkOptions& options, const fleet::ReviewOptions& asked) {
  network::Plan plan{.all_pairs = options.all_pairs, .rail_rate = asked.network_rate};
  for (const std::string& setting : options.settings) {
    const std::int64_t bytes = parse_bytes(split(setting, '=').back()).value_or(0);
    if (setting == "impl=nccl" || setting == "impl=mpi") {
      plan.by_nccl = setting == "impl=nccl";
    } else if (setting.starts_with("bytes=") && bytes >= 64 * KiB && bytes <= GiB) {
      plan.bytes = bytes / 64 * 64;
    } else {
      throw UsageError{"--set takes impl=nccl, impl=mpi, or bytes from 64KiB to 1GiB, and not " +
                       excerpt(setting) + "."};
    }
  }
  return plan;
}

/// Those that NCCL could use. A node without any still joins, so that the first can name it.
std::vector<FoundDevice> cards_for_nccl(const NetworkOptions& options) {
  const Inventory inventory = take_inventory(std::max(options.step_seconds(), least_start_seconds));
  std::vector<FoundDevice> cards =
      options.devices.empty() ? inventory.devices : choose_devices(inventory, options.devices, {});
  std::erase_if(cards,
                [](const FoundDevice& it) { return !it.info.collective_library || it.info.slice; });
  return cards;
}

/// NCCL_COMM_ID would give every pair's communicator the same address.
void require_usable_system() {
  if (os::conventions().is_windows) throw UsageError{"`network` needs Linux."};
  if (!environment("NCCL_COMM_ID").empty()) {
    throw UsageError{"NCCL_COMM_ID is set, and gpubench makes many communicators. Unset it."};
  }
}

std::string failure_of(const Worker::Event& event) {
  return event.record ? event.record->message : event.reason;
}

/// The job's exit status is the first node's, so another's is 0 unless it lost touch with that one.
Exit follow_first_node(Worker& worker, const std::string& host, double step_seconds) {
  // From its report in one step, which may last its whole time, to that in the next.
  const double patience = 3 * step_seconds;
  Worker::Event event = worker.next(patience);
  while (event.record && event.record->kind == RecordKind::progress) event = worker.next(patience);
  if (const std::optional<Exit> interrupted = interruption()) return *interrupted;
  if (!event.record && event.failure == Status::ok) return Exit::fine;

  print_error(fmt::format("{} is out of the test: {}.", host, failure_of(event)));
  if (event.failure == Status::timeout) return Exit::failed;
  // A launcher ends the whole job with its first task to fail, and the others have yet to measure.
  wait_for_interruption(patience * 8);
  return Exit::failed;
}

struct Judged {
  fleet::Census census;
  fleet::Review review;

  Judged(const Run& run, const fleet::ReviewOptions& asked) {
    census.add(run, "");
    review = fleet::review_fleet(census, asked);
  }
};

Renderer renderer_for(const Run& run, const fleet::Review& review) {
  return [&run, &review](Format format) {
    if (format == Format::json) return fleet::result_json_of(run, review);
    if (format == Format::csv) return render_csv(run);
    if (format == Format::junit) return fleet::junit_of(review);
    return doc::render(fleet::document_of(review, format == Format::table, format), format);
  };
}

Exit lead_nodes(Worker& worker, int nodes, NetworkOptions options, const network::Plan& plan,
                const fleet::ReviewOptions& asked, const std::string& host) {
  // The first node gives up on the others after one time limit, and reading their reports is extra.
  const double patience = 1.5 * options.step_seconds();
  const auto end_job = [&](bool in_order) {
    std::vector<NodeOrder> orders(in_order ? nodes : 1);
    for (int node = 0; NodeOrder & order : orders) {
      order = {.node = node++, .step = in_order ? NetworkStep::leave : NetworkStep::abort};
    }
    worker.next(patience, encode(orders));
  };

  try {
    if (options.output.files.empty()) options.output.files = {fresh_result_stem(host) + ".json"};
    const Outputs outputs{options.output, host, {}};
    std::string own_failure;
    const Stopwatch stopwatch;
    double next_save_seconds = 0;
    const network::Cluster cluster{
        .nodes = nodes,
        .exchange = [&](const auto& orders) -> std::optional<std::vector<NodeReport>> {
          Worker::Event event = worker.next(patience, encode(orders));
          if (event.record && event.record->kind == RecordKind::reports) {
            return event.record->reports;
          }
          own_failure = failure_of(event);
          return std::nullopt;
        },
        .announce =
            [&](const std::string& step, const std::function<Run()>& so_far) {
              print_note(fmt::format("{}: {}", counted(nodes, "node"), step));
              // A launcher may kill every task at any time. Saving takes a tenth of the time at
              // most.
              if (stopwatch.seconds() < next_save_seconds) return;
              const Stopwatch saving;
              if (const Run run = so_far(); !run.results.empty()) {
                outputs.save(renderer_for(run, Judged{run, asked}.review));
              }
              next_save_seconds = stopwatch.seconds() + 10 * saving.seconds();
            }};

    network::Measured measured = network::measure_network(cluster, plan);
    if (!own_failure.empty()) {
      measured.run.recorded.problems.push_back(
          {.id = "no_answer", .seen = "Its worker was lost: " + own_failure + ".", .host = host});
    }
    const Judged judged{measured.run, asked};
    (measured.run.results.empty() ? outputs.sparing_earlier_results() : outputs)
        .deliver(renderer_for(measured.run, judged.review));
    if (const std::optional<Exit> interrupted = interruption()) return *interrupted;
    if (own_failure.empty()) end_job(measured.can_all_leave);
    return exit_of(judged.review.outcome());
  } catch (const UsageError&) {
    end_job(true);
    throw;
  }
}

Exit test_network(const NetworkOptions& options) {
  require_usable_system();
  fleet::ReviewOptions asked{.strict = options.strict};
  for (const std::string& argument : options.expected) add_fleet_expectation(argument, asked);
  const network::Plan plan = plan_from(options, asked);

  catch_interruptions();
  const std::vector<FoundDevice> cards =
      plan.by_nccl == false ? std::vector<FoundDevice>{} : cards_for_nccl(options);
  NetworkRequest request{.machine = {.tool_version = GPUBENCH_VERSION,
                                     .time = utc_now("%FT%TZ"),
                                     .host = describe_host(options.host),
                                     .topology = read_topology(),
                                     .devices = infos_of(cards)},
                         .timeout_seconds = options.step_seconds()};
  for (const FoundDevice& card : cards) request.cards.push_back({card.info.id, card.index});
  const std::string& host = request.machine.host.name;

  Worker worker{cards.empty() ? route_to(Backend::opencl) : cards.front().route, request};
  const Worker::Event start =
      worker.next(2 * std::max(options.step_seconds(), least_start_seconds));
  if (interruption()) throw Interrupted{};
  if (!start.record || start.record->kind != RecordKind::ready) {
    throw NoDeviceError{fmt::format(
        "MPI did not start on {}: {}{}", host, failure_of(start),
        start.record
            ? ""
            : ".\nIt waits for a task on every node. Under srun, try --mpi=pmix or --mpi=pmi2.")};
  }
  if (start.record->nodes < 2) {
    worker.next(options.step_seconds(), encode(std::vector{NodeOrder{.step = NetworkStep::leave}}));
    throw UsageError{
        "this task is alone, and a network needs two nodes. Start one task on each, as in\n"
        "`srun --nodes=4 --ntasks-per-node=1 --mpi=pmix gpubench network`. If you did, the "
        "launcher\n"
        "belongs to another MPI than the one that was found: name its libmpi.so in GPUBENCH_MPI."};
  }
  if (start.record->index > 0) return follow_first_node(worker, host, options.step_seconds());
  return lead_nodes(worker, start.record->nodes, options, plan, asked, host);
}

}  // namespace

Command network_command() {
  const auto it = std::make_shared<NetworkOptions>();
  return {
      .name = "network",
      .summary = "Measure each rail between nodes, under srun or mpirun, and name the bad ones",
      .example = "network --expect network=400Gbit/s -o network.json",
      .options = joined(
          {{repeated_option("--expect", "SPEC", it->expected,
                            "Each rail's rate, as network=400Gbit/s, or nodes that must take part"),
            flag_option("--all-pairs", it->all_pairs,
                        "Measure every pair, in a round for each node"),
            repeated_option("--set", "KEY=VALUE", it->settings,
                            "impl=nccl, impl=mpi or bytes=64MiB"),
            repeated_option("-d,--device", "WHICH", it->devices, "Only these cards' rails"),
            duration_option("--timeout", it->timeout_seconds,
                            "The most that one round may take (90s)"),
            text_option("--host", "NAME", it->host, "This node's name in the result"),
            flag_option("--strict", it->strict,
                        "Be inconclusive when any figure cannot be judged")},
           it->output.declare()}),
      .run = [it] { return test_network(*it); }};
}

}  // namespace gpubench
