#include "cli/setup/measure_options.hpp"

#include "cli/setup/models.hpp"
#include "core/error.hpp"

namespace gpubench {

std::vector<Option> MeasureOptions::declare_cases() {
  Option profile_option =
      text_option("-p,--profile", "PROFILE", profile, "quick, standard, thorough or FILE.toml");
  profile_option.choices = {"quick", "standard", "thorough"};
  return {repeated_option("selection", "NAME", selection, "all, a suite, a benchmark or a glob"),
          profile_option,
          repeated_option("--set", "KEY=VALUES", settings,
                          "Set a parameter's values, as in bytes=4MiB,1GiB"),
          text_option("--shapes", "FILE", shapes, "A CSV file of m, n, k and name for gemm.shapes"),
          text_option("--replay", "FILE", replay, "Use the tuning choices of this result file"),
          flag_option("--parallel", parallel,
                      "Measure devices at once, even if they share the host's memory"),
          flag_option("--no-parallel", no_parallel, "Measure one device at a time")};
}

std::vector<Option> MeasureOptions::declare_devices() {
  return {repeated_option("-d,--device", "WHICH", devices,
                          "An id, a back end, a kind, part of a name, or all"),
          repeated_option("--bitstream", "FILE", bitstreams,
                          "An .aocx or .xclbin file to program the FPGA with"),
          duration_option("--timeout", timeout_seconds, "The most that one case may take"),
          text_option("--host", "NAME", host, "The machine's name in the result")};
}

std::vector<std::string> MeasureOptions::input_files() const {
  std::vector<std::string> files{profile, shapes, replay};
  files.insert(files.end(), bitstreams.begin(), bitstreams.end());
  for (const std::string& setting : settings) {
    if (setting.starts_with("model=")) files.push_back(model_file(setting.substr(6)).string());
  }
  return files;
}

void MeasureOptions::refuse_devices_for_stored_runs() const {
  if (devices.empty() && bitstreams.empty()) return;
  throw UsageError{
      "--device and --bitstream are for measuring. --from takes all devices of its runs."};
}

}  // namespace gpubench
