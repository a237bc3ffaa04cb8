// What the tensor cores reach with no library, beside the published peak and the library's GEMM.

#include <fmt/core.h>

#include "report/findings/rules.hpp"

namespace gpubench::findings {
namespace {

/// The instruction that the library uses instead of mma.sync. Empty where it uses the same.
std::string faster_mma_of(const DeviceInfo& device) {
  const std::string& architecture = device.architecture;
  if (architecture == "sm_90") return "wgmma";
  const bool is_large_blackwell =
      architecture == "sm_100" || architecture == "sm_103" || architecture == "sm_110";
  return is_large_blackwell ? "tcgen05.mma" : "";
}

std::optional<Measurement> library_gemm_beside(const DeviceAnalysis& analysis,
                                               const Measurement& tensor) {
  return analysis.headline(
      bench::gemm_square,
      {{param::impl, "cublaslt"}, {param::type, tensor.result->params.text(param::type)}});
}

}  // namespace

void explain_tensor_cores(DeviceAnalysis& analysis) {
  const std::vector<Measurement> types = analysis.headlines(bench::compute_tensor);
  if (types.empty()) return;
  Measurement quoted = types.front();
  for (const char* type : {"fp16", "bf16"}) {
    quoted = analysis.headline(bench::compute_tensor, {{param::type, type}}).value_or(quoted);
  }
  const std::string type = quoted.result->params.text(param::type);
  const std::string instruction = quoted.result->details.text("instruction");
  std::string text =
      fmt::format("With no library, the tensor cores reach {} in {}{}", quoted.text(), type,
                  instruction.empty() ? "" : " by " + instruction);
  if (const std::optional<Limit>& limit = quoted.result->limit; limit && is_usable(limit->value)) {
    text += fmt::format(", {} of the published peak", percent(quoted.value / limit->value));
  }
  const std::optional<Measurement> gemm = library_gemm_beside(analysis, quoted);
  text += gemm ? fmt::format("; cuBLASLt GEMM reaches {}.", gemm->text()) : ".";
  // In fp64, the library has only mma.sync too.
  const std::string faster = faster_mma_of(analysis.device());
  if (!faster.empty() && type != "fp64" && !instruction.starts_with(faster)) {
    text +=
        fmt::format(" Only {} can reach this chip's peak, so a lower figure is no fault.", faster);
    const DeviceInfo& device = analysis.device();
    const bool has_form = device.architecture == "sm_90" || device.architecture == "sm_100";
    if (has_form && !device.has(Feature::wgmma) && !device.has(Feature::tcgen05)) {
      text += " This gpubench was built without it, which takes CUTLASS's headers.";
    }
  }
  if (quoted.result->is_untried()) {
    text += " No such card has run this kernel before, so its speed is not judged.";
  }
  Finding& finding = analysis.add_finding("tensor_peak", Severity::detail, text,
                                          {{"type", type}, {"rate", quoted.value}});
  for (const Measurement& it : types) {
    Fields& row = finding.tables["types"].emplace_back(
        Fields{{"type", it.result->params.text(param::type)},
               {"instruction", it.result->details.text("instruction")},
               {"rate", it.value}});
    if (const auto library = library_gemm_beside(analysis, it)) {
      row.set("gemm_share", library->value / it.value);
    }
  }
}

}  // namespace gpubench::findings
