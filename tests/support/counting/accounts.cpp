#include "tests/support/counting/accounts.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cmath>
#include <ctime>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "core/protocol.hpp"
#include "core/system.hpp"
#include "os/linux/native.hpp"
#include "suites/gemm/device_projection.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/parallel.hpp"
#include "suites/harness/wrong_answer.hpp"
#include "tests/support/counting/durations.hpp"

namespace gpubench {
namespace counting {
namespace {

struct Accounts {
  double waited_seconds = 0;
  double logged_seconds = 0;
  double logged_cpu_seconds = 0;
  int contexts = 0;
  std::map<std::size_t, std::size_t> crossings;  ///< How many of each size.
  std::size_t migrated_bytes = 0;
};

Accounts& accounts() {
  static Accounts kept;
  return kept;
}

double cpu_seconds() {
  timespec time{};
  syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// Whatever crossed the link, but for the copies that a transfer case is about.
std::size_t untimed_bytes(const Result& result) {
  std::size_t bytes = accounts().migrated_bytes;
  for (const auto& [size, count] : accounts().crossings) {
    const bool is_timed = result.benchmark.starts_with("transfer.") &&
                          result.params.number(param::bytes) == static_cast<double>(size);
    bytes += is_timed ? 0 : size * count;
  }
  return bytes;
}

void log(const Record& record) {
  if (record.kind == RecordKind::progress) return;
  Accounts& kept = accounts();
  const bool is_case = record.kind == RecordKind::result;
  const Concurrency concurrency =
      is_case ? benchmark_named(record.result.benchmark).concurrency : Concurrency::exclusive;
  const nlohmann::json line{
      {"worker", getpid()},
      {"benchmark", is_case ? record.result.benchmark : "starting workers"},
      {"device", record.result.device},
      {"failure", is_failure(record.result.status) ? record.result.reason : ""},
      {"independent", concurrency == Concurrency::independent},
      {"seconds", now() - kept.logged_seconds},
      {"cpu_seconds", cpu_seconds() - kept.logged_cpu_seconds},
      {"untimed_bytes", untimed_bytes(record.result)},
      {"contexts", kept.contexts}};
  std::ofstream{environment("GPUBENCH_COUNTS"), std::ios::app} << line.dump() + "\n";
  kept = {kept.waited_seconds, now(), cpu_seconds()};
}

}  // namespace

double now() { return cpu_seconds() + accounts().waited_seconds; }
void wait_until(double seconds) { accounts().waited_seconds += std::max(seconds - now(), 0.0); }
void count_context() { ++accounts().contexts; }
void count_link_traffic(std::size_t bytes) { ++accounts().crossings[bytes]; }
void count_migration_to_host(std::size_t bytes) { accounts().migrated_bytes += bytes; }

}  // namespace counting

// The next two take the place of the harness's own.

void fail_check(const std::string& /*reason*/) {}

/// On one thread, with the clock set back by what a node's several would save.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work) {
  const double start = counting::cpu_seconds();
  for (std::size_t first = 0; first < count; first += grain) {
    work(first, std::min(first + grain, count));
  }
  const std::size_t whole_pieces = count / grain;
  const double speedup = std::clamp(static_cast<double>(whole_pieces), 1.0, counting::host_speedup);
  counting::accounts().waited_seconds -= (counting::cpu_seconds() - start) * (1 - 1 / speedup);
}

}  // namespace gpubench

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (clock != CLOCK_MONOTONIC) return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  const double seconds = gpubench::counting::now();
  *time = {static_cast<time_t>(seconds), std::lround(std::fmod(seconds, 1) * 999'999'999)};
  return 0;
}

int nanosleep(const timespec* time, timespec* /*left*/) {
  gpubench::counting::spend(static_cast<double>(time->tv_sec) +
                            static_cast<double>(time->tv_nsec) / 1e9);
  return 0;
}

ssize_t __real_write(int descriptor, const void* bytes, std::size_t count);
ssize_t __wrap_write(int descriptor, const void* bytes, std::size_t count) {
  using namespace gpubench;
  if (descriptor == os::line_descriptor) {
    counting::log(decode_record({static_cast<const char*>(bytes), count}));
  }
  return __real_write(descriptor, bytes, count);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// A product that was never computed would be read back whole, for the host to look into.
#define ERROR_ON_DEVICE \
  "_ZN8gpubench15error_on_deviceERNS_13DeviceContextERKNS_10ProjectionERKNS_6BufferE"
decltype(gpubench::error_on_device) real_error __asm__("__real_" ERROR_ON_DEVICE);
decltype(gpubench::error_on_device) no_error __asm__("__wrap_" ERROR_ON_DEVICE);

std::optional<double> no_error(gpubench::DeviceContext& context,
                               const gpubench::Projection& projection, const gpubench::Buffer& c) {
  return real_error(context, projection, c) ? std::optional{0.0} : std::nullopt;
}
