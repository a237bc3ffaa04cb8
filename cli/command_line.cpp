#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "backends/host/platform.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/reference_files.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"

namespace gpubench {
namespace {

/// Neither cmd nor PowerShell expands `*.json`.
void take_value(const Option& option, const std::string& typed) {
  std::vector<std::filesystem::path> matches;
  if (os::conventions().is_windows && option.value.starts_with("FILE")) {
    matches = paths_matching(typed);
  }
  if (matches.empty()) option.take(typed);
  for (const std::filesystem::path& match : matches) option.take(match.string());
}

void add_option(CLI::App& command, const Option& option) {
  if (option.value.empty()) {
    command.add_flag_callback(option.names, [&option] { option.take(""); }, option.help);
  } else if (option.repeatable) {
    const auto take_each = [&option](const std::vector<std::string>& values) {
      for (const std::string& value : values) take_value(option, value);
    };
    command.add_option_function<std::vector<std::string>>(option.names, take_each, option.help)
        ->type_name(option.value)
        ->allow_extra_args(option.greedy || option.is_positional());
  } else {
    command.add_option_function<std::string>(option.names, option.take, option.help)
        ->type_name(option.value);
  }
}

/// CLI11 would only list what it did not expect.
void refuse_unknown_words(CLI::App& command) {
  for (const std::string& word : command.remaining()) {
    if (word == "--") continue;
    std::vector<std::string> known;
    if (word.starts_with('-')) {
      for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
      const std::string name = split(word, '=').front();
      throw UsageError{"unknown option '" + name + "'. " + suggestion(name, known)};
    }
    for (const CLI::App* child : command.get_subcommands({})) known.push_back(child->get_name());
    if (known.empty()) throw UsageError{"'" + word + "' is one argument too many."};
    throw UsageError{"unknown command '" + word + "'. " + suggestion(word, known)};
  }
}

}  // namespace

Exit execute_command_line(int argc, const char* const* argv) {
  CLI::App app{program_summary, "gpubench"};
  app.set_version_flag("--version", "gpubench " GPUBENCH_VERSION);
  app.allow_extras()->require_subcommand(0, 1)->footer("Example: gpubench run all");
  const std::vector<Command> commands = all_commands();
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    parser->footer("Example: gpubench " + command.example);
    for (const Option& option : command.options) add_option(*parser, option);
  }

  add_reference_files_of_environment();
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::fine;
  } catch (const CLI::ParseError& error) {
    throw UsageError{std::string{error.what()} + ". See --help."};
  }
  refuse_unknown_words(app);
  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    refuse_unknown_words(*app.get_subcommand(command.name));
    return command.run();
  }
  // A script whose variable for the command was empty must not pass.
  print_result(app.help());
  return Exit::bad_usage;
}

}  // namespace gpubench
