#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "report/render/fleet/render.hpp"

namespace gpubench::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Changes the run of one node.
using Edit = std::function<void(int node, gpubench::Run& run)>;

/// Makes a figure worse by a share.
inline void worsen(Result& result, double share) {
  result.value =
      result.value.value_or(0) * (result.better == Better::lower ? 1 + share : 1 - share);
}

inline void worsen(gpubench::Run& run, double share) {
  for (Result& result : run.results) worsen(result, share);
}

/// Nodes n0, n1 and so on, whose even cases are rates and whose odd cases are times.
struct MadeUpFleet {
  int nodes = 16;
  int cards = 1;
  int cases = 4;
  double noise = 0.005;
  unsigned seed = 1;

  std::vector<gpubench::Run> runs(const Edit& edit = {}) const {
    std::mt19937 random{seed};
    std::normal_distribution<double> gauss;
    std::vector<gpubench::Run> all;
    for (int node = 0; node < nodes; ++node) {
      gpubench::Run& run = all.emplace_back();
      run.profile = "quick";
      run.host.name = fmt::format("n{}", node);
      for (int card = 0; card < cards; ++card) {
        run.devices.push_back(device(node, card));
        for (int i = 0; i < cases; ++i) {
          run.results.push_back(result(run.devices.back(), i, std::exp(noise * gauss(random))));
        }
      }
      if (edit) edit(node, run);
    }
    return all;
  }

  fleet::Census census(const Edit& edit = {}) const {
    fleet::Census made;
    for (const gpubench::Run& run : runs(edit)) made.add(run, run.host.name + ".json");
    return made;
  }

  static DeviceInfo device(int node, int card) {
    return {.id = fmt::format("cuda:{}", card),
            .backend = "cuda",
            .kind = DeviceKind::gpu,
            .name = "Made-up 100",
            .driver = "550",
            .uuid = fmt::format("{}-{}", node, card),
            .pci = fmt::format("0000:0{}:00.0", card),
            .memory_bytes = 40 * GiB};
  }

  static Result result(const DeviceInfo& device, int index, double factor) {
    const bool is_time = index % 2 == 1;
    return {.device = device.id,
            .benchmark = fmt::format("case.{}", index),
            .params = {{"bytes", MiB}},
            .sweep = {"bytes"},
            .headline = true,
            .unit = is_time ? Unit::nanoseconds : Unit::gigabytes,
            .better = is_time ? Better::lower : Better::higher,
            .value = 100 * factor};
  }
};

inline void remove_card(gpubench::Run& run, const std::string& id) {
  std::erase_if(run.devices, [&](const DeviceInfo& it) { return it.id == id; });
  std::erase_if(run.results, [&](const Result& it) { return it.device == id; });
}

/// "n3 slow", the gravest first.
inline std::vector<std::string> faults_in(const fleet::Review& review) {
  std::vector<std::string> faults;
  faults.reserve(review.problems.size());
  for (const Problem& it : review.problems) {
    faults.push_back(it.host + " " + name_of(fleet::category_of(it)));
  }
  return faults;
}

/// What a terminal shows, on one line.
inline std::string text_of(const fleet::Review& review) {
  std::string text = doc::to_text(fleet::document_of(review, true));
  std::ranges::replace(text, '\n', ' ');
  const auto repeats =
      std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; });
  text.erase(repeats.begin(), repeats.end());
  return text;
}

}  // namespace gpubench::test
