#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

/// This process.
namespace gpubench::os {

/// First in every program: no broken pipe ends it, and no dialog box holds it up.
void prepare_process();

int process_id();
/// With links resolved.
std::filesystem::path program_folder();

/// As NAME=VALUE.
std::vector<std::string> environment_variables();
/// Unless it is set already.
void set_default_variable(const char* name, const char* value);

/// As far as the system lets an ordinary user.
void raise_open_file_limit();

enum class Signal : std::uint8_t { none, interrupt, terminate };
/// From now on Ctrl-C, a request to end and the loss of the terminal are noted, and not obeyed.
void catch_signals();
Signal caught_signal();

/// Whether a double click started it, in a window that closes when it ends.
bool has_window_of_its_own();
/// Shows a file as a double click would. For a process that `has_window_of_its_own`.
void open_on_desktop(const std::filesystem::path& file);

}  // namespace gpubench::os
