#include "os/process.hpp"

#include <array>
#include <atomic>
#include <cstdlib>

#include "os/windows/native.hpp"

namespace gpubench::os {
namespace {

std::atomic<Signal> last_signal = Signal::none;

BOOL WINAPI note_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  last_signal = is_key ? Signal::interrupt : Signal::terminate;
  // When its window closes, a process ends as soon as this returns, or else after five seconds.
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void prepare_process() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetDllDirectoryW(L"");  // Takes the current folder out of the search for DLLs.
  // Windows 11 would move the work of a window that is not in front to its slow cores.
  PROCESS_POWER_THROTTLING_STATE unthrottled{
      .Version = PROCESS_POWER_THROTTLING_CURRENT_VERSION,
      .ControlMask = PROCESS_POWER_THROTTLING_EXECUTION_SPEED};
  SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &unthrottled,
                        sizeof unthrottled);
}

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

std::filesystem::path program_folder() {
  std::array<wchar_t, 4096> name{};
  GetModuleFileNameW(nullptr, name.data(), name.size());
  return std::filesystem::path{name.data()}.parent_path();
}

std::vector<std::string> environment_variables() {
  std::vector<std::string> variables;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; *entry != 0; entry += wcslen(entry) + 1) {
    // Names ignore case here, and are compared in upper case: PATH is usually spelt Path.
    std::string& variable = variables.emplace_back(narrow(entry));
    for (std::size_t i = 0; i < variable.size() && variable[i] != '='; ++i) {
      if (variable[i] >= 'a' && variable[i] <= 'z') variable[i] -= 'a' - 'A';
    }
  }
  FreeEnvironmentStringsW(block);
  return variables;
}

void set_default_variable(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

void raise_open_file_limit() {}  // Handles have none.

void catch_signals() { SetConsoleCtrlHandler(note_event, TRUE); }

void note_signal(Signal signal) { last_signal = signal; }

Signal caught_signal() { return last_signal; }

bool has_window_of_its_own() {
  std::array<DWORD, 2> users{};
  DWORD mode = 0;
  return GetConsoleProcessList(users.data(), users.size()) == 1 &&
         GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) != 0;
}

void open_on_desktop(const std::filesystem::path& file) {
  ShellExecuteW(nullptr, nullptr, absolute(file).c_str(), nullptr, nullptr, SW_SHOWNORMAL);
}

}  // namespace gpubench::os
