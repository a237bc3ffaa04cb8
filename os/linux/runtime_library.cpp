#include "os/linux/runtime_library.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <fstream>

#include "core/text.hpp"
#include "os/linux/native.hpp"

namespace gpubench {
namespace {

/// What `ldd` would print: with this variable, the dynamic linker lists libraries and runs nothing.
/// Only it knows its whole search, through the variables, its cache and its built-in folders.
std::string dynamic_linker_listing(std::string program, std::vector<std::string> variables) {
  variables.emplace_back("LD_TRACE_LOADED_OBJECTS=1");
  const std::vector<char*> pointers = os::pointers_to(variables);
  const std::array<char*, 2> arguments{program.data(), nullptr};

  const os::File listing = os::File::scratch();
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, os::descriptor_of(listing), STDOUT_FILENO);
  // It complains of a runtime that is too old, which is just what we are about to mend.
  posix_spawn_file_actions_adddup2(&actions, os::descriptor_of(listing), STDERR_FILENO);
  pid_t pid = 0;
  if (posix_spawn(&pid, program.c_str(), &actions, nullptr, arguments.data(), pointers.data()) ==
      0) {
    while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
  posix_spawn_file_actions_destroy(&actions);
  return listing.contents();
}

/// The path in a line such as "libstdc++.so.6 => /lib64/libstdc++.so.6 (0x7f3a5c000000)".
std::string listed_libstdcxx(const std::string& listing) {
  constexpr std::string_view start = "libstdc++.so.6 => ";
  for (const std::string& line : split(listing, '\n')) {
    const std::size_t end = line.rfind(" (0x");
    if (line.starts_with(start) && end != std::string::npos) {
      return line.substr(start.size(), end - start.size());
    }
  }
  return {};
}

/// The last N among its symbol versions GLIBCXX_3.4.N, or 0 without such a file. Its name need not
/// tell, since copies often lose the number.
int libstdcxx_generation(const std::filesystem::path& library) {
  constexpr std::string_view start = "GLIBCXX_3.4.";
  int newest = 0;
  std::ifstream file{library, std::ios::binary};
  for (std::string name; std::getline(file, name, '\0');) {
    if (!name.starts_with(start)) continue;
    int number = 0;
    std::from_chars(name.data() + start.size(), name.data() + name.size(), number);
    newest = std::max(newest, number);
  }
  return newest;
}

}  // namespace

std::vector<std::string> with_newer_runtime(const std::string& worker,
                                            std::vector<std::string> variables) {
  const std::filesystem::path folder =
      std::filesystem::path{worker}.parent_path().parent_path() / "lib/gpubench/runtime";
  const int ours = libstdcxx_generation(folder / "libstdc++.so.6");
  if (ours == 0 ||
      ours <= libstdcxx_generation(listed_libstdcxx(dynamic_linker_listing(worker, variables)))) {
    return variables;
  }

  // The folder holds only libstdc++ and its libgcc_s, so it hides nothing else of the user's. Where
  // its name would be split, the dynamic linker can work it out.
  const bool splits = folder.string().find_first_of(":;") != std::string::npos;
  const std::string first = splits ? "$ORIGIN/../lib/gpubench/runtime" : folder.string();
  const std::string name = "LD_LIBRARY_PATH=";
  std::string rest;
  const auto is_search_path = [&](const std::string& it) { return it.starts_with(name); };
  for (const std::string& variable : variables) {
    // An empty entry would mean the current folder.
    if (is_search_path(variable) && variable != name) rest = ":" + variable.substr(name.size());
  }
  std::erase_if(variables, is_search_path);
  variables.push_back(name + first + rest);
  return variables;
}

}  // namespace gpubench
