#include "suites/stress/error_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "suites/harness/device_patterns.hpp"
#include "suites/harness/wrong_answer.hpp"
#include "suites/shared/faults.hpp"

namespace gpubench {
namespace {

/// As the kernels write them.
struct WrongWords {
  std::uint32_t index;
  std::uint32_t found;
  std::uint32_t expected;
  std::uint32_t count;

  bool operator==(const WrongWords&) const = default;
};
struct LoggedErrors {
  std::uint32_t threads;
  std::array<WrongWords, 16> entries;

  bool operator==(const LoggedErrors&) const = default;
};

}  // namespace

ErrorLog::ErrorLog(DeviceContext& context)
    : context_{context},
      buffer_{context.make_buffer(sizeof(LoggedErrors), zeros(), Memory::plain)} {}

void ErrorLog::verify(const std::string& fault, const std::string& what, std::size_t start) const {
  LoggedErrors log{.threads = 1};  // So that a read which was dropped does not pass.
  context_.queue().read(buffer_, 0, std::as_writable_bytes(std::span{&log, 1}));
  context_.queue().wait();
  if (log == LoggedErrors{}) return;

  const auto entries =
      std::span{log.entries}.first(std::min<std::size_t>(log.threads, log.entries.size()));
  const auto is_no_error = [](const WrongWords& it) { return it.found == it.expected; };
  if (entries.empty() || std::ranges::any_of(entries, is_no_error)) {
    fail_check("a small copy between the host and the device was lost or corrupted");
    return;
  }
  std::size_t words = log.threads - entries.size();
  for (const WrongWords& entry : entries) words += entry.count;
  const WrongWords first = std::ranges::min(entries, {}, &WrongWords::index);
  fail_check(
      fmt::format("{}: the word at offset {:#x} of {} is {:#010x}, and should be {:#010x} ({}){}",
                  fault, start + 4 * std::size_t{first.index}, what, first.found, first.expected,
                  bits_text(first.found ^ first.expected),
                  words > 1 ? fmt::format("; at least {} words are wrong", words) : ""));
}

CheckingKernel::CheckingKernel(DeviceContext& context, const std::string& name, std::size_t words) {
  const KernelSpec spec{"portable/burn.cl", name};
  grid = checking_grid(context.device(), context.device().kernel(spec), words);
  kernel = &context.kernel(spec, grid);
}

}  // namespace gpubench
