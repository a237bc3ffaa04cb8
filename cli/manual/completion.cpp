#include <fmt/core.h>

#include <fmt/ranges.h>
#include <set>

#include "cli/manual/manual.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

/// It reads the two tables that are written in front of it.
constexpr std::string_view completion_function = R"bash(
_gpubench() {
  local line words word='' before command candidates
  # COMP_WORDS is split at = and : as well, which tears settings and device ids apart.
  line=${COMP_LINE:0:COMP_POINT}
  read -ra words <<<"$line"
  if [[ $line != *[[:space:]] ]]; then
    word=${words[-1]}
    unset 'words[-1]'
  fi
  command=${words[1]:-} before=${words[*]: -1}
  if [[ $word == --*=* ]]; then before=${word%%=*} word=${word#*=}; fi

  if ! _gpubench_values "$command $before"; then
    if [[ $word == -* ]]; then _gpubench_options "$command"; else _gpubench_values "$command"; fi
  fi

  # Bash replaces only what follows the last = in the word.
  local kept=''
  if [[ $word == *=* && $COMP_WORDBREAKS == *=* ]]; then kept=${word%=*}=; fi
  mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "$word")
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
  if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}

# Where nothing else fits, bash offers file names.
complete -o default -F _gpubench gpubench
)bash";

using WordSet = std::set<std::string>;

WordSet selections(std::span<const Benchmark> benchmarks) {
  WordSet words{"all"};
  for (const Benchmark& benchmark : benchmarks) {
    words.insert({benchmark.name, split(benchmark.name, '.').front()});
  }
  return words;
}

WordSet settings(std::span<const Benchmark> benchmarks) {
  WordSet words;
  for (const Benchmark& benchmark : benchmarks) {
    for (const Axis& axis : benchmark.all_axes()) {
      if (axis.choices.empty()) words.insert(axis.name + "=");
      for (const std::string& choice : axis.choices) words.insert(axis.name + "=" + choice);
    }
  }
  return words;
}

WordSet values_of(const Option& option, std::span<const Benchmark> benchmarks) {
  if (option.names == "selection" || option.names == "--require") return selections(benchmarks);
  if (option.names == "--set") return settings(benchmarks);
  // Ids would take a worker for each driver, which is too slow for a key press.
  if (option.names.ends_with("--device")) return {"all", "cuda", "opencl", "gpu", "fpga", "cpu"};
  return {option.choices.begin(), option.choices.end()};
}

std::string branch(const std::string& key, const WordSet& words) {
  return fmt::format("    '{}') candidates='{}' ;;\n", key, fmt::join(words, " "));
}

std::string table(std::string_view name, const std::string& branches) {
  return fmt::format("\n{}() {{\n  case $1 in\n{}    *) candidates=''; return 1 ;;\n  esac\n}}\n",
                     name, branches);
}

}  // namespace

std::string bash_completion(std::span<const Command> commands,
                            std::span<const Benchmark> benchmarks) {
  std::string options = branch("", {"--help", "--version"});
  std::string values;
  WordSet command_names;
  for (const Command& command : commands) {
    command_names.insert(command.name);
    WordSet names{"--help"};
    WordSet arguments;
    for (const Option& option : command.options) {
      WordSet words = values_of(option, benchmarks);
      if (option.is_positional()) {
        arguments.merge(words);
        continue;
      }
      for (const std::string& name : split(option.names, ',')) {
        names.insert(name);
        if (!option.value.empty()) values += branch(command.name + " " + name, words);
      }
    }
    options += branch(command.name, names);
    values += branch(command.name, arguments);
  }
  return "# Bash completion for gpubench, written by its build.\n" +
         table("_gpubench_options", options) +
         table("_gpubench_values", branch("", command_names) + values) +
         std::string{completion_function};
}

}  // namespace gpubench
