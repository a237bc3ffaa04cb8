#include "report/verdict/run_index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/case_names.hpp"
#include "core/names.hpp"
#include "report/findings/limits.hpp"
#include "report/matching/cases.hpp"
#include "report/verdict/health/assessment.hpp"

namespace gpubench {
namespace {

/// It leaves out whether cards ran in parallel, since only cases that share nothing do.
std::string basis_of(const Run& run, const Result& result) {
  if (result.method == 0) return "from " + (result.source.empty() ? "another tool" : result.source);
  return fmt::format("{} profile, method {}", run.profile.empty() ? "unknown" : run.profile,
                     result.method);
}

std::string link_of(const DeviceInfo& device) {
  const std::optional<Link> link = findings::host_link(device);
  return link ? findings::pcie_limit(*link).basis : "";
}

/// Cards sit in different sockets, so a NUMA node's number says little. With more than two, remote
/// nodes lie at several distances, and only the same route is alike.
Fields shared_params(const Run& run, const DeviceInfo& device, const Result& result) {
  const std::optional<double> memory = result.params.number(param::numa_node);
  if (!memory || !device.numa_node) return result.params;
  const int own = *device.numa_node;
  const std::string remote =
      run.host.numa_nodes.size() > 2 ? fmt::format("{} from {}", *memory, own) : "remote";
  return result.params.with({{param::numa_node, *memory == own ? "local" : remote}});
}

void date_run(IndexedRun& run) {
  if (const std::optional<Instant> stated = instant_in(run.time)) {
    run.instant = *stated;
    return;
  }
  const std::filesystem::path path{run.file};
  std::optional<Instant> named = instant_in(path.filename().string());
  if (!named) named = instant_in(path.parent_path().filename().string());
  std::error_code gone;
  const auto modified =
      std::chrono::file_clock::to_sys(std::filesystem::last_write_time(path, gone));
  run.dated_by = named ? DatedBy::file_name : DatedBy::modification;
  run.instant = named.value_or(std::chrono::floor<std::chrono::seconds>(modified));
  run.time = instant_text(run.instant);
}

}  // namespace

Fields IndexedCase::params_with_peer() const {
  return peer.empty() ? params : Fields{{"peer", peer}}.with(params);
}

std::string case_text(const IndexedCase& what, bool with_peer) {
  return describe(Result{.benchmark = what.benchmark,
                         .params = with_peer ? what.params_with_peer() : what.params});
}

IndexedRun& RunIndex::add(Run run, const std::string& file) {
  std::ranges::for_each(run.results, reject_zero_time);
  const auto is_own = [](const Result& it) { return it.method > 0; };
  IndexedRun& indexed =
      runs.emplace_back(IndexedRun{.host = run.host.name,
                                   .file = file,
                                   .time = run.time,
                                   .cpu = run.host.cpu,
                                   .machine = machine_facts(run),
                                   .complete = run.complete,
                                   .parallel = run.parallel,
                                   .is_own = std::ranges::any_of(run.results, is_own)});
  date_run(indexed);
  const health::Assessment assessment = health::assess(run);
  indexed.verdict = static_cast<const Verdict&>(assessment);
  indexed.skips_key_case = std::ranges::any_of(assessment.unjudged, [](const auto& it) {
    return it.result != nullptr && it.result->status == Status::skipped;
  });
  for (const Problem& problem : assessment.problems) {
    std::erase_if(run.findings,
                  [&](const Finding& it) { return problem.findings.contains({it.device, it.id}); });
  }
  for (const DeviceInfo& device : run.devices) indexed.cards.push_back(card_of(run, device));
  return indexed;
}

IndexedCard RunIndex::card_of(const Run& run, const DeviceInfo& device) {
  IndexedCard card{device, link_of(device)};
  for (const Result& result : run.results) {
    if (result.device != device.id) continue;
    if (!is_failure(result.status) && !(result.headline && result.value)) continue;
    card.figures.push_back(
        {&case_of(run, device, result), result.value.value_or(0), result.status});
  }
  card.figures.shrink_to_fit();
  for (const Finding& finding : run.findings) {
    if (finding.device == device.id && finding.severity == Severity::warning) {
      card.warnings.push_back(finding.id);
    }
  }
  return card;
}

const IndexedCase& RunIndex::case_of(const Run& run, const DeviceInfo& device,
                                     const Result& result) {
  const Fields params = shared_params(run, device, result);
  IndexedCase& shared = case_with(result, params, basis_of(run, result));
  IndexedCase& own =
      params == result.params
          ? shared
          : case_with(result, result.params, shared.basis + fmt::format("\n{}", shared.order));
  if (own.shared != nullptr) return own;

  shared.shared = own.shared = &shared;
  own.basis = shared.basis;
  own.topic = shared.topic;
  own.key = shared.key;
  own.over_time = &case_with(result, result.params.without({param::peer}),
                             fmt::format("{} {}", result.method, result.source));
  return own;
}

IndexedCase& RunIndex::case_with(const Result& result, const Fields& params, std::string basis) {
  IndexedCase what{.benchmark = result.benchmark,
                   .params = params.without({param::peer}),
                   .peer = params.text(param::peer),
                   .unit = result.unit,
                   .better = result.is_untried() ? Better::neither : result.better,
                   .basis = std::move(basis),
                   .method = result.method,
                   .order = cases_.size()};
  what.key = fmt::format("{}\n{}\n{}\n{}\n{}", what.benchmark, key_of(what.params), what.basis,
                         name_of(what.unit), name_of(what.better));
  const auto [found, is_new] = cases_.try_emplace(what.key + "\n" + what.peer, std::move(what));
  IndexedCase& kept = found->second;
  if (is_new) {
    kept.topic =
        kept.benchmark + "\n" + key_of(kept.params.without(result.sweep).without({param::bytes}));
  }
  return kept;
}

}  // namespace gpubench
