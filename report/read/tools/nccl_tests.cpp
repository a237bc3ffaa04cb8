// What the figures of nccl-tests and rccl-tests are in gpubench's terms.

#include "report/read/tools/nccl_tests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "core/text.hpp"
#include "report/read/quantity.hpp"
#include "report/read/tools/cases.hpp"

namespace gpubench::imports {
namespace {

/// Where each rank holds one part of the array, a row's count is that of a part.
std::int64_t parts_of(const NcclRow& row) {
  const std::int64_t element = contains(row.type, "64") || row.type == "double" ? 8
                               : contains(row.type, "16") || row.type == "half" ? 2
                               : contains(row.type, "8") || row.type == "char"  ? 1
                                                                                : 4;
  return row.count > 0 ? row.bytes / (row.count * element) : 1;
}

/// Bus bandwidth over algorithm bandwidth.
double bus_factor(const NcclRow& row) {
  return row.algorithm_rate > 0 ? parse_number(row.bus_rate).value_or(0) / row.algorithm_rate : 0;
}

/// Logs before about version 2.17 do not name their collective, but the columns tell most apart.
std::string inferred_collective(const NcclRow& row) {
  const bool reduces = !row.reduction.empty();
  if (parts_of(row) > 1) {
    if (row.has_root) return "";  // Scatter and gather look alike.
    if (row.checks_only_out_of_place) return "all_to_all";
    return reduces ? "reduce_scatter" : "all_gather";
  }
  if (row.has_root) return reduces ? "reduce" : "broadcast";
  if (row.checks_only_out_of_place) return "sendrecv";
  return reduces ? "all_reduce" : "";
}

/// For a table without its list of ranks. Zero where its rounded figures leave a doubt.
std::int64_t inferred_ranks(const std::string& collective, const NcclRow& row) {
  if (parts_of(row) > 1) return parts_of(row);
  if (collective != "all_reduce" || bus_factor(row) < 0.9 || bus_factor(row) >= 2) return 0;
  // The factor is 2 (n - 1) / n, and each rate is rounded to 0.01.
  const double ranks = 2 / (2 - bus_factor(row));
  const double doubt = ranks * ranks / 2 * 0.015 / row.algorithm_rate;
  return doubt < 0.5 ? std::llround(ranks) : 0;
}

/// People shorten a long list of ranks, or paste only its end. The columns still tell of them all.
bool has_more_ranks(const std::string& collective, const NcclRow& row, std::int64_t listed) {
  if (collective != "all_reduce") return parts_of(row) > listed;
  const double factor = 2 - 2 / static_cast<double>(listed);
  return parse_number(row.bus_rate) > 1.01 * factor * row.algorithm_rate + 0.02;
}

/// Zero where a part of the list leaves open whether so few ranks were on one node, since they
/// would be held to the rate of its board.
std::int64_t ranks_behind_list(const NcclRun& run, const std::string& collective,
                               const NcclRow& row, std::size_t hosts) {
  constexpr std::int64_t cards_on_board = 8;
  std::int64_t inferred = inferred_ranks(collective, row);
  // The table cannot tell hundreds of ranks from thousands, but the end of the list can.
  const std::int64_t by_last_rank = run.ranks.back().rank + 1;
  if (inferred == 0 && !has_more_ranks(collective, row, by_last_rank)) inferred = by_last_rank;

  const bool has_both_ends = run.ranks.front().rank == 0 && run.ranks.back().rank == inferred - 1;
  return inferred > cards_on_board || hosts > 1 || has_both_ends ? inferred : 0;
}

/// With all but its size and its figure. `best` is the row with the most digits.
Result case_of_nccl_run(const NcclRun& run, const NcclRow* best,
                        const std::vector<std::string>& hosts) {
  std::string name = run.program == "alltoall" ? "all_to_all" : run.program;
  std::string caveat;
  if (name.empty() && best != nullptr) {
    name = inferred_collective(*best);
    if (!name.empty()) {
      caveat = "The log does not name its collective, which follows from its columns.";
    }
  }
  Result result = from_tool(run.is_rccl ? "rccl-tests" : "nccl-tests",
                            collective_case(name.empty() ? "unnamed" : name), caveat);
  std::int64_t ranks = std::ssize(run.ranks);
  if (best != nullptr && ranks == 0) {
    ranks = inferred_ranks(name, *best);
  } else if (best != nullptr && has_more_ranks(name, *best, ranks)) {
    ranks = ranks_behind_list(run, name, *best, hosts.size());
    add_caveat(result, "The log lists only some of its ranks, and so of their cards and nodes.");
  }
  if (run.is_interleaved) {
    add_caveat(
        result,
        "Several copies of the test ran apart, each on its own node, and this is the slowest. "
        "To test the network, build nccl-tests with MPI=1.");
  }
  if (ranks > 0) result.params.set(param::ranks, ranks);
  if (hosts.size() > 1) {
    result.params.set(param::nodes, hosts.size());
    result.details.set("hosts", join(hosts, ","));
  }
  return result;
}

/// Gives rank 0's id.
std::string add_first_machine(const NcclRun& run, Collector& collector) {
  const auto set_up = [&](DeviceInfo device) {
    device.backend = run.is_rccl ? "rocm" : "cuda";
    device.collective_library = run.setup.collective_library;
    device.lacks_multicast = run.setup.lacks_multicast;
    return device;
  };
  if (run.ranks.empty()) {
    if (run.rows.empty() && !run.failed_host.empty()) collector.machine(run.failed_host);
    return collector.new_device(set_up({.kind = DeviceKind::gpu, .name = unnamed_device}));
  }
  const NcclRank& first = run.ranks.front();
  if (first.host != "localhost") collector.machine(first.host);
  std::vector<std::string> ids;
  for (const NcclRank& rank : run.ranks) {
    if (rank.host != first.host) continue;
    // Under Slurm, each rank may see its own card alone, as device 0.
    ids.push_back(collector.new_device(set_up(rank.device), rank.number));
  }
  return ids.front();
}

/// Of the table's times, as a row with enough digits shows it.
double nanoseconds_per_unit(const NcclRow& row) {
  const double nanoseconds = static_cast<double>(row.bytes) / row.algorithm_rate;
  return nanoseconds > 3e5 * row.time && nanoseconds < 3e6 * row.time ? 1e6 : 1e3;
}

void set_row(Result& result, const NcclRow& row, const NcclRow& best) {
  result.params.set(param::bytes, row.bytes);
  if (parse_number(row.bus_rate) != 0.0) {
    set_printed_figure(result, row.bus_rate, 1);
  } else if (row.time > 0 && bus_factor(best) > 0) {
    // A small size's rate is rounded away, but not its time.
    const double nanoseconds = row.time * nanoseconds_per_unit(best);
    set_figure(result, static_cast<double>(row.bytes) / nanoseconds * bus_factor(best),
               row.bus_rate);
  } else {
    result.reject(Status::skipped, "its rate is rounded to zero");
  }
}

/// In the order of their ranks.
std::vector<std::string> hosts_of(const NcclRun& run) {
  std::vector<std::string> hosts;
  for (const NcclRank& rank : run.ranks) {
    if (hosts.empty() || (hosts.back() != rank.host && std::ranges::count(hosts, rank.host) == 0)) {
      hosts.push_back(rank.host);
    }
  }
  return hosts;
}

}  // namespace

void collect_nccl_run(const NcclRun& run, Collector& collector) {
  const std::vector<std::string> hosts = hosts_of(run);
  const auto best = std::ranges::max_element(
      run.rows, {}, [](const NcclRow& it) { return std::pair{it.algorithm_rate, it.bytes}; });
  Result common = case_of_nccl_run(run, best == run.rows.end() ? nullptr : &*best, hosts);
  collector.start_run();
  common.device = add_first_machine(run, collector);
  const bool is_alone = common.params.number(param::ranks) == 1 && !run.ranks.empty();

  const auto first_wrong = std::ranges::find_if(run.rows, &NcclRow::is_wrong);
  const bool names_wrong_rows = first_wrong != run.rows.end();
  for (const NcclRow& row : run.rows) {
    if (row.bytes == 0) continue;
    collector.count_unmapped(row.has_in_place ? 1 : 0);
    if (is_alone) {
      collector.count_unmapped();
      continue;
    }
    Result result = common;
    set_row(result, row, *best);
    if (row.is_wrong || (run.has_wrong_values && !names_wrong_rows)) {
      result.reject(Status::wrong, result.source + " found wrong values");
      result.headline = names_wrong_rows && &row == &*first_wrong && run.failure.empty();
    }
    collector.add(std::move(result));
  }

  common.headline = true;
  if (!run.failure.empty()) {
    reject_as_crashed(common, run.failure);
  } else if (run.rows.empty() && run.has_wrong_values) {
    common.reject(Status::wrong, common.source + " found wrong values");
  } else if (is_alone) {
    common.reject(Status::skipped, "it had one rank, which crosses no link");
  } else if (run.rows.empty()) {
    common.reject(Status::skipped,
                  "the log stops before its first figure: it hung, or was cut off");
  } else {
    if (!run.is_finished && !run.ranks.empty()) {
      collector.warn(fmt::format("{} stops at {}, before its summary.", common.benchmark,
                                 format_bytes(run.rows.back().bytes)));
    }
    return;
  }
  collector.add(std::move(common));
}

}  // namespace gpubench::imports
