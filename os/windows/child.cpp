#include "os/child.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include "core/system.hpp"
#include "os/windows/native.hpp"

namespace gpubench::os {
namespace {

void require_system_call(bool worked, const char* call) {
  if (worked) return;
  throw std::system_error{static_cast<int>(GetLastError()), std::system_category(), call};
}

File inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE,
                  DUPLICATE_SAME_ACCESS);
  return own(copy);
}

/// Starts a read or a write, and gives it up after so long. Nothing when the pipe is broken.
template <typename Start>
std::optional<DWORD> transfer(const File& pipe, DWORD milliseconds, Start start) {
  const File done = own(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED pending{.hEvent = handle_of(done)};
  if (start(&pending) == 0 && GetLastError() != ERROR_IO_PENDING) return std::nullopt;
  if (WaitForSingleObject(pending.hEvent, milliseconds) != WAIT_OBJECT_0) {
    CancelIoEx(handle_of(pipe), &pending);
  }
  DWORD count = 0;
  const bool is_done = GetOverlappedResult(handle_of(pipe), &pending, &count, TRUE) != 0;
  return is_done || GetLastError() == ERROR_OPERATION_ABORTED ? std::optional{count} : std::nullopt;
}

/// Sorted, as Windows requires.
std::wstring environment_block(std::vector<std::string> variables) {
  std::ranges::sort(
      variables, [](const auto& a, const auto& b) { return _stricmp(a.c_str(), b.c_str()) < 0; });
  std::wstring block;
  for (const std::string& variable : variables) block += wide(variable) + L'\0';
  return block;
}

}  // namespace

Child::Child(const std::string& program, std::vector<std::string> variables, std::string_view input,
             const File* output) {
  const File given = File::scratch();
  require_system_call(given.write(input), "WriteFile");
  SetFilePointer(handle_of(given), 0, nullptr, FILE_BEGIN);

  // Named, since an anonymous pipe has one direction and no time limit.
  static std::atomic<int> count = 0;
  const std::wstring name =
      wide(fmt::format(R"(\\.\pipe\gpubench-{}-{})", GetCurrentProcessId(), ++count));
  line_ = own(CreateNamedPipeW(
      name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_REJECT_REMOTE_CLIENTS, 1, 1 << 16, 1 << 16, 0, nullptr));
  const File childs_end = own(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                                          OPEN_EXISTING, 0, nullptr));
  require_system_call(line_.is_open() && childs_end.is_open(), "CreateNamedPipe");

  job_ = own(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(handle_of(job_), JobObjectExtendedLimitInformation, &limits,
                          sizeof limits);

  // Only these are passed on: another worker that held this line would keep it from closing.
  const File in = inheritable(handle_of(given));
  const File line = inheritable(handle_of(childs_end));
  const File out =
      inheritable(output != nullptr ? handle_of(*output) : GetStdHandle(STD_ERROR_HANDLE));
  std::vector<HANDLE> passed{handle_of(in), handle_of(line)};
  if (out.is_open()) passed.push_back(handle_of(out));
  SIZE_T bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
  std::vector<std::byte> attributes(bytes);
  STARTUPINFOEXW start{
      .StartupInfo = {.cb = sizeof(STARTUPINFOEXW),
                      .dwFlags = STARTF_USESTDHANDLES,
                      .hStdInput = handle_of(in),
                      .hStdOutput = handle_of(out),
                      .hStdError = handle_of(out)},
      .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &bytes);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            passed.data(), passed.size() * sizeof(HANDLE), nullptr, nullptr);

  variables.push_back(fmt::format("{}={}", line_variable, line.handle()));
  PROCESS_INFORMATION made{};
  const BOOL has_started = CreateProcessW(
      wide(program).c_str(), nullptr, nullptr, nullptr, TRUE,
      CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT |
          EXTENDED_STARTUPINFO_PRESENT,
      environment_block(std::move(variables)).data(), nullptr, &start.StartupInfo, &made);
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (has_started == 0) return;  // It shows as a closed line, and then in `ending`.
  process_ = own(made.hProcess);
  AssignProcessToJobObject(handle_of(job_), made.hProcess);
  ResumeThread(handle_of(own(made.hThread)));
}

void Child::send(std::string_view text) const {
  transfer(line_, 1000, [&](OVERLAPPED* pending) {
    return WriteFile(handle_of(line_), text.data(), static_cast<DWORD>(text.size()), nullptr,
                     pending);
  });
}

std::optional<std::string> Child::receive() const {
  std::array<char, 16384> piece{};
  const std::optional<DWORD> count = transfer(line_, 100, [&](OVERLAPPED* pending) {
    return ReadFile(handle_of(line_), piece.data(), piece.size(), nullptr, pending);
  });
  return count ? std::optional{std::string(piece.data(), *count)} : std::nullopt;
}

void Child::kill() const {
  TerminateJobObject(handle_of(job_), 1);
  if (process_.is_open()) TerminateProcess(handle_of(process_), 1);
}

std::optional<Ending> Child::ending() const {
  if (!process_.is_open()) return Ending{.code = 1, .never_started = true};
  if (WaitForSingleObject(handle_of(process_), 0) != WAIT_OBJECT_0) return std::nullopt;
  DWORD code = 0;
  GetExitCodeProcess(handle_of(process_), &code);
  if (code == STATUS_CONTROL_C_EXIT) note_signal(Signal::terminate);  // It is no crash.
  // A DLL is missing, lacks a function, or is for another processor.
  if (code == STATUS_DLL_NOT_FOUND || code == STATUS_ENTRYPOINT_NOT_FOUND || code == 0xC000007B) {
    return Ending{.code = 1, .never_started = true};
  }
  if (code < 0x80000000) return Ending{.code = static_cast<int>(code)};
  return Ending{.crash = fmt::format("exception 0x{:X}{}", code,
                                     code == STATUS_ACCESS_VIOLATION ? " (access violation)" : "")};
}

File line_to_parent() {
  const std::string number = environment(line_variable);
  if (number.empty()) return File{};
  File line{std::atoll(number.c_str())};
  SetHandleInformation(handle_of(line), HANDLE_FLAG_INHERIT, 0);
  // Ctrl-Break reaches even a group of its own. When the window closes, workers are told first.
  SetConsoleCtrlHandler(
      [](DWORD event) {
        if (event == CTRL_CLOSE_EVENT) ExitProcess(STATUS_CONTROL_C_EXIT);
        return TRUE;
      },
      TRUE);
  // A GPU's work does not keep a laptop awake, and a worker that slept would seem to have hung.
  SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED | ES_DISPLAY_REQUIRED);
  return line;
}

std::optional<char> read_byte(const File& line) {
  char byte = 0;
  DWORD count = 0;
  if (ReadFile(handle_of(line), &byte, 1, &count, nullptr) == 0 || count == 0) return std::nullopt;
  return byte;
}

}  // namespace gpubench::os
