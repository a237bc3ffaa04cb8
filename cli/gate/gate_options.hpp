#pragma once

#include "cli/outputs.hpp"
#include "report/render/gate/render.hpp"
#include "report/verdict/gate/policy.hpp"

namespace gpubench {

/// What `check` and `ab` have in common: how strict to be, and where the verdict goes.
struct GateOptions {
  std::string policy_file;
  std::optional<double> tolerance;
  std::vector<std::string> expected_drivers;
  bool strict = false;
  OutputOptions output{.formats = gate::verdict_formats(), .has_charts = false};

  std::vector<Option> declare();
  gate::Policy read_policy() const;
  Exit deliver(gate::Review verdict, const Outputs& outputs) const;
};

/// How the cases of a verdict were measured.
struct Reproduction {
  std::vector<std::string> variables;
  std::string profile;
  std::string replay;  ///< A file that holds their tuning choices.
  std::vector<std::string> bitstreams;
};

/// Gives each case whose device is still there the command that measures it again.
void add_commands(gate::Review& verdict, const Reproduction& how);

}  // namespace gpubench
