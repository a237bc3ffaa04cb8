#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "report/verdict/health/assessment.hpp"

namespace gpubench::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* h100 = "NVIDIA H100 80GB HBM3";

/// A machine with made-up figures.
struct MadeUpNode {
  gpubench::Run run{.host = {.name = "node"}};

  explicit MadeUpNode(int cards = 1, const std::string& name = h100) {
    for (int i = 0; i < cards; ++i) {
      run.devices.push_back(
          {.id = id(i), .backend = "cuda", .kind = DeviceKind::gpu, .name = name});
    }
  }

  static std::string id(int card) { return "cuda:" + std::to_string(card); }
  int cards() const { return static_cast<int>(run.devices.size()); }
  Conditions& conditions(int card) { return run.devices.at(card).conditions; }

  Result& add(int card, const std::string& benchmark, const Fields& params, double value) {
    const bool is_rate = params.find("type") == nullptr;
    return run.results.emplace_back(Result{.device = id(card),
                                           .benchmark = benchmark,
                                           .params = params,
                                           .headline = true,
                                           .unit = is_rate ? Unit::gigabytes : Unit::gigaflops,
                                           .value = value});
  }
  Result& copy(int card, const std::string& direction, double value, const char* engine = "copy") {
    return add(card, "transfer." + direction,
               {{"host_memory", "pinned"}, {"engine", engine}, {"bytes", GiB}}, value);
  }
  Result& gemm(int card, const char* type, double teraflops) {
    return add(card, "gemm.square", {{"impl", "cublaslt"}, {"type", type}, {"n", 8192}},
               1e3 * teraflops);
  }
  void peers(const std::function<double(int, int)>& rate, const char* access = "direct") {
    for (int from = 0; from < cards(); ++from) {
      for (int to = 0; to < cards(); ++to) {
        if (from == to) continue;
        add(from, "transfer.peer",
            {{"peer", id(to)}, {"access", access}, {"ways", "one"}, {"bytes", 128 * MiB}},
            rate(from, to));
      }
    }
  }

  /// Gives each card a healthy H100's links and figures, which `speed` scales.
  void measure(const std::function<double(int card, const std::string& what)>& speed = {}) {
    for (int card = 0; card < cards(); ++card) {
      const auto share = [&](const char* what) { return speed ? speed(card, what) : 1; };
      conditions(card) = {.link = Link{5, 16, 5, 16}, .nvlinks_up = 18, .nvlinks_down = 0};
      run.devices[card].pci_path.complete = true;
      copy(card, "h2d", 55 * share("link"));
      copy(card, "d2h", 55 * share("link"));
      add(card, "memory.read", {{"bytes", GiB}}, 3050 * share("memory"));
      add(card, "compute.peak", {{"type", "fp32"}}, 63e3 * share("arithmetic"));
      gemm(card, "bf16", 750 * share("arithmetic"));
    }
  }

  health::Assessment assess() const { return health::assess(run); }
  gpubench::Outcome verdict() const { return assess().outcome(); }
  /// Each as "id" or "id on device".
  std::vector<std::string> problems() const { return names(assess().problems); }
  std::vector<std::string> notes() const { return names(assess().notes); }

  static std::vector<std::string> names(const std::vector<Problem>& problems) {
    std::vector<std::string> found;
    found.reserve(problems.size());
    for (const Problem& it : problems) {
      found.push_back(it.device().empty() ? it.id : it.id + " on " + it.device());
    }
    return found;
  }
};

}  // namespace gpubench::test
