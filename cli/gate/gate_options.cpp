#include "cli/gate/gate_options.hpp"

#include <algorithm>

#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/read/input_file.hpp"
#include "report/verdict/gate/evidence.hpp"
#include "suites/harness/catalogue.hpp"

namespace gpubench {
namespace {

std::string command_for(const Result& result, const Reproduction& how) {
  std::vector<std::string> words = how.variables;
  if (!words.empty()) words.insert(words.begin(), "env");
  words.insert(words.end(), {"gpubench", "run", result.benchmark, "--device", result.device});
  for (const auto& [name, value] : result.params) {
    if (name == "peer") words.insert(words.end(), {"--device", value.text()});
    words.insert(words.end(), {"--set", name + "=" + value.text()});
  }
  if (!how.profile.empty()) words.insert(words.end(), {"--profile", how.profile});
  if (!how.replay.empty() && !result.choices.empty()) {
    words.insert(words.end(), {"--replay", how.replay});
  }
  for (const std::string& file : how.bitstreams) words.insert(words.end(), {"--bitstream", file});
  std::ranges::transform(words, words.begin(), shell_word);
  return join(words, " ");
}

}  // namespace

std::vector<Option> GateOptions::declare() {
  return joined(
      {{text_option("--policy", "FILE", policy_file, "Tolerances, floors and waivers, in TOML"),
        percentage_option("--tolerance", tolerance, "The slowdown that is accepted; 2% by default"),
        repeated_option("--expect-driver", "VERSION", expected_drivers,
                        "Fail unless this driver is the one being tested"),
        flag_option("--strict", strict, "Be inconclusive when any case is too noisy to decide")},
       output.declare()});
}

gate::Policy GateOptions::read_policy() const {
  gate::Policy policy;
  if (!policy_file.empty()) policy = gate::parse_policy(read_text_file(policy_file), policy_file);
  policy.tolerance = tolerance.value_or(policy.tolerance);
  // Most likely a variable that the CI job did not set.
  if (std::ranges::count(expected_drivers, "") > 0) throw UsageError{"--expect-driver is empty."};
  policy.expected_drivers = expected_drivers;
  return policy;
}

Exit GateOptions::deliver(gate::Review verdict, const Outputs& outputs) const {
  if (strict) gate::require_every_case(verdict);
  outputs.deliver([&](Format format) { return gate::render(verdict, format); });
  if (const std::optional<Exit> signal = interruption(); signal && !verdict.complete) {
    return *signal;
  }
  return exit_of(verdict.outcome());
}

void add_commands(gate::Review& verdict, const Reproduction& how) {
  for (gate::JudgedCase& judged : verdict.cases) {
    const bool can_run = find_benchmark(judged.subject.benchmark) != nullptr;
    if (can_run && !judged.device_is_gone) judged.command = command_for(judged.subject, how);
  }
}

}  // namespace gpubench
