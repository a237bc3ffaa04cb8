#include "report/verdict/gate/small_copies.hpp"

#include <set>

#include "core/names.hpp"
#include "report/matching/cases.hpp"

namespace gpubench::gate {
namespace {

/// Where the copies' ladders start, so that every profile has measured it.
constexpr std::int64_t small_bytes = 4 * KiB;

/// On a CPU, a small copy times where the scheduler has put the driver's threads. It has three
/// speeds, a factor of five apart, and `launch.latency` shows the same cost far more steadily.
bool is_driver_copy(const Run& run, const Result& result) {
  constexpr std::array copies{bench::transfer_h2d, bench::transfer_d2h, bench::transfer_d2d,
                              bench::transfer_peer};
  return std::ranges::any_of(copies, [&](BenchmarkName it) { return it == result.benchmark; }) &&
         result.params.text(param::engine) != "kernel" && !run.device(result.device).is_cpu();
}

}  // namespace

void mark_small_copies(Run& run) {
  for (Result& result : run.results) {
    if (!result.headline && is_driver_copy(run, result) &&
        result.params.number(param::bytes) == static_cast<double>(small_bytes)) {
      result.details.set(small_copy_mark, true);
    }
  }
}

bool is_small_copy(const Result& result) { return result.details.find(small_copy_mark) != nullptr; }

void plan_small_copies(Run& planned) {
  const CaseIndex index{planned};
  std::set<std::string> sources;
  std::vector<Result> cases;
  for (const Result& result : planned.results) {
    if (result.headline && result.status == Status::ok && is_driver_copy(planned, result) &&
        (result.benchmark != bench::transfer_peer || sources.insert(result.device).second)) {
      Result small = result;
      small.headline = false;
      small.params.set(param::bytes, small_bytes);
      small.details.set(small_copy_mark, true);
      if (index.find(small) == nullptr) cases.push_back(std::move(small));
    }
    cases.push_back(result);
  }
  planned.results = std::move(cases);
}

}  // namespace gpubench::gate
