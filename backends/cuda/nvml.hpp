#pragma once

#include <optional>
#include <vector>

#include "backends/cuda/nvml_api.hpp"
#include "backends/handles.hpp"
#include "os/shared_library.hpp"

namespace gpubench::cuda {

/// A session with NVML. Where the library is missing or does not start, every call fails.
class Nvml final : public Resource {
 public:
  Nvml();
  ~Nvml() override { call("nvmlShutdown"); }

  template <typename... Arguments>
  nvml::Status call(const char* name, Arguments... arguments) const {
    auto* function = library_ ? library_->find<nvml::Status(Arguments...)>(name) : nullptr;
    return function == nullptr ? -1 : function(arguments...);
  }

  /// For the many queries that take a card and some selectors, and fill in one answer.
  template <typename Answer = unsigned, typename... Selectors>
  std::optional<Answer> ask(const char* name, nvml::Card card, Selectors... selectors) const {
    Answer answer{};
    if (call(name, card, selectors..., &answer) != nvml::success) return std::nullopt;
    return answer;
  }

  /// One of the whole numbers that have no query of their own. `scope` is a link, for example.
  std::optional<nvml::Counter> field(nvml::Card card, unsigned field, unsigned scope = 0) const;

  /// Those that have a compute context on a card or a slice.
  std::optional<std::vector<nvml::Process>> processes(nvml::Card device) const;

 private:
  std::optional<SharedLibrary> library_;
};

}  // namespace gpubench::cuda
