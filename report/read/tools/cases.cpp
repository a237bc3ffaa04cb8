#include "report/read/tools/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "core/text.hpp"
#include "report/matching/own_benchmarks.hpp"
#include "report/read/lines.hpp"

namespace gpubench::imports {
namespace {

Result rate_case(std::string benchmark, Fields params) {
  return {.benchmark = std::move(benchmark),
          .params = std::move(params),
          .unit = Unit::gigabytes,
          .better = Better::higher};
}

Result swept_by_size(Result result) {
  result.sweep = {param::bytes};
  return result;
}

Result at_usual_size(std::string tool, Result result, std::int64_t bytes) {
  result.params.set(param::bytes, bytes);
  std::string caveat = "The size shown is gpubench's usual one, and not " + tool + "'s.";
  return from_tool(std::move(tool), std::move(result), std::move(caveat));
}

}  // namespace

Result time_case(BenchmarkName benchmark, Fields params) {
  return {.benchmark = benchmark,
          .params = std::move(params),
          .unit = Unit::nanoseconds,
          .better = Better::lower};
}

Result link_case(const std::string& direction, const std::string& host_memory,
                 const std::string& engine) {
  return swept_by_size(rate_case(direction == "h2d" ? bench::transfer_h2d : bench::transfer_d2h,
                                 {{param::host_memory, host_memory}, {param::engine, engine}}));
}

Result local_copy_case(const std::string& engine) {
  return swept_by_size(rate_case(bench::transfer_d2d, {{param::engine, engine}}));
}

Result memory_case(BenchmarkName benchmark) { return swept_by_size(rate_case(benchmark, {})); }

Result peak_case(const std::string& type) {
  return {.benchmark = bench::compute_peak,
          .params = {{param::type, type}},
          .unit = type.starts_with("int") ? Unit::gigaops : Unit::gigaflops,
          .better = Better::higher};
}

Result product_case(const std::string& impl, const std::string& type) {
  Result result = peak_case(type);
  result.benchmark = std::string{std::string_view{bench::gemm_square}};
  result.params = {{param::impl, impl}, {param::type, type}};
  result.sweep = {param::m, param::n, param::k};
  return result;
}

Result collective_case(const std::string& name) {
  return swept_by_size(rate_case("collective." + name, {{param::impl, "nccl"}}));
}

Result duplex_case(std::string tool, const std::string& direction) {
  return at_usual_size(std::move(tool),
                       rate_case(bench::transfer_duplex, {{param::direction, direction}}),
                       256 * MiB);
}

Result concurrent_case(std::string tool) {
  return at_usual_size(std::move(tool), rate_case(bench::transfer_concurrent, {}), 256 * MiB);
}

Result peer_copy_case(std::string tool, const std::string& peer, const std::string& access,
                      bool both_ways) {
  Fields params{
      {param::peer, peer}, {param::access, access}, {param::ways, both_ways ? "both" : "one"}};
  if (peer.empty()) params = params.without({param::peer});
  return at_usual_size(std::move(tool), rate_case(bench::transfer_peer, params),
                       (access == "direct" ? 512 : 128) * MiB);
}

Result own_time_case(std::string tool, const std::string& name) {
  return from_tool(
      std::move(tool),
      {.benchmark = own_benchmark_name(name), .unit = Unit::nanoseconds, .better = Better::lower});
}

std::string own_param_name(std::string name) {
  std::ranges::replace_if(name, [](char it) { return it == ' ' || it == '='; }, '_');
  return name == param::peer || name.empty() ? name + "_" : name;
}

void mark_as_pulled(Result& result) {
  // The size stays last.
  result.params =
      result.params.without({param::bytes}).with({{"copy", "pulled"}}).with(result.params);
}

Result from_tool(std::string source, Result result, std::string caveat) {
  result.method = 0;
  result.source = std::move(source);
  result.caveat = std::move(caveat);
  return result;
}

void add_caveat(Result& result, std::string_view caveat) {
  result.caveat.append(result.caveat.empty() ? "" : " ").append(caveat);
}

bool reports_crash(std::string_view line) {
  constexpr std::array signs{"Segmentation fault",
                             "(core dumped)",
                             "terminate called",
                             "CUDA error at",
                             "CUDA error: ",
                             "NVRM: Xid",
                             "Got completion from peer",
                             "Got completion with error",
                             "Cuda failure",
                             "Memory access fault",
                             "srun: error",
                             "DUE TO TIME LIMIT",
                             "exited on signal",
                             "exited with non-zero status",
                             "MPI_ABORT was invoked",
                             "BAD TERMINATION",
                             "CANCELLED AT",
                             "oom-kill",
                             "oom_kill"};
  return std::ranges::any_of(signs, [&](const char* sign) { return contains(line, sign); });
}

void reject_as_crashed(Result& result, std::string_view line) {
  result.reject(Status::error, result.source + " failed: " + printable(line.substr(0, 200)));
}

DeviceInfo cuda_card(std::string name) {
  return {.backend = "cuda", .kind = DeviceKind::gpu, .name = std::move(name)};
}

std::string pci_address(std::string_view text) {
  std::vector<unsigned> numbers;
  for (const std::string& field : split(cut_at(text, ".").first, ':')) {
    const char* last = field.data() + field.size();
    const auto [end, error] = std::from_chars(field.data(), last, numbers.emplace_back(), 16);
    if (error != std::errc{} || end != last) return "";
  }
  if (numbers.size() == 2) numbers.insert(numbers.begin(), 0);
  if (numbers.size() != 3) return "";
  return fmt::format("{:04x}:{:02x}:{:02x}.0", numbers[0], numbers[1], numbers[2]);
}

}  // namespace gpubench::imports
