#include "os/process.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace gpubench::os {
namespace {

std::atomic<Signal> last_signal = Signal::none;

}  // namespace

void prepare_process() { std::signal(SIGPIPE, SIG_IGN); }

int process_id() { return getpid(); }

std::filesystem::path program_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::vector<std::string> environment_variables() {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  return variables;
}

void set_default_variable(const char* name, const char* value) { setenv(name, value, 0); }

void raise_open_file_limit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void catch_signals() {
  const auto note = [](int number) {
    last_signal = number == SIGINT ? Signal::interrupt : Signal::terminate;
  };
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
  // Under nohup, a hang-up stays ignored.
  if (std::signal(SIGHUP, note) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

Signal caught_signal() { return last_signal; }

// A desktop gives a program that is clicked no terminal.
bool has_window_of_its_own() { return false; }
void open_on_desktop(const std::filesystem::path& /*file*/) {}

}  // namespace gpubench::os
