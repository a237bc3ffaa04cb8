#include "os/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "os/linux/native.hpp"
#include "os/linux/runtime_library.hpp"

namespace gpubench::os {
namespace {

constexpr int cannot_start = 127;  // As the shell and the dynamic linker have it.

void require_system_call(bool worked, const char* call) {
  if (!worked) throw std::system_error{errno, std::generic_category(), call};
}

/// Between fork and exec, where only async-signal-safe calls may be made.
[[noreturn]] void become_child(char* const* arguments, char* const* variables, int input, int line,
                               int output, pid_t parent) {
  setpgid(0, 0);  // The terminal's signals go to the parent's group.
  std::signal(SIGTTOU, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(output, STDERR_FILENO);
  // By way of a high number, since either descriptor may already have one of the numbers below.
  const int high_line = fcntl(line, F_DUPFD_CLOEXEC, 10);
  if (getppid() == parent && dup2(fcntl(input, F_DUPFD_CLOEXEC, 10), STDIN_FILENO) >= 0 &&
      dup2(high_line, line_descriptor) >= 0) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execve(arguments[0], arguments, variables);
  }
  _exit(cannot_start);
}

/// MPICH's launcher is reached through an inherited descriptor, whose number the line may take.
void move_launcher_descriptor(std::vector<std::string>& variables) {
  const auto named = std::ranges::find(variables, fmt::format("PMI_FD={}", line_descriptor));
  if (named == variables.end()) return;
  static const int copy = fcntl(line_descriptor, F_DUPFD, 20);
  *named = fmt::format("PMI_FD={}", copy);
}

}  // namespace

Child::Child(const std::string& program, std::vector<std::string> variables, std::string_view input,
             const File* output) {
  // A file, since a pipe would block on a long input until the child reads it.
  const File given = File::scratch();
  require_system_call(given.write(input) && lseek(descriptor_of(given), 0, SEEK_SET) == 0,
                      "memfd_create");
  std::array<int, 2> ends{};
  require_system_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0,
                      "socketpair");
  line_ = File{ends[0]};
  const File childs_end{ends[1]};

  move_launcher_descriptor(variables);
  variables = with_newer_runtime(program, std::move(variables));
  std::vector<std::string> words{program};
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> settings = pointers_to(variables);
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ == 0) {
    become_child(arguments.data(), settings.data(), descriptor_of(given), ends[1],
                 output != nullptr ? descriptor_of(*output) : STDERR_FILENO, parent);
  }
  require_system_call(id_ > 0, "fork");
}

void Child::send(std::string_view text) const {
  ::send(descriptor_of(line_), text.data(), text.size(), MSG_NOSIGNAL);
}

std::optional<std::string> Child::receive() const {
  pollfd watched{.fd = descriptor_of(line_), .events = POLLIN};
  if (poll(&watched, 1, 100) <= 0) return "";
  std::array<char, 16384> piece{};
  const ssize_t count = read(watched.fd, piece.data(), piece.size());
  if (count == 0) return std::nullopt;
  return std::string(piece.data(), std::max<ssize_t>(count, 0));
}

void Child::kill() const {
  ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);  // It may not have made its group yet.
}

std::optional<Ending> Child::ending() const {
  int status = 0;
  if (waitpid(id_, &status, WNOHANG) == 0) return std::nullopt;
  if (WIFSIGNALED(status)) {
    const int number = WTERMSIG(status);
    return Ending{.crash = fmt::format("signal {} ({})", number, strsignal(number))};
  }
  return Ending{.code = WEXITSTATUS(status), .never_started = WEXITSTATUS(status) == cannot_start};
}

File line_to_parent() {
  return File{fcntl(line_descriptor, F_SETFD, FD_CLOEXEC) == 0 ? line_descriptor : -1};
}

std::optional<char> read_byte(const File& line) {
  char byte = 0;
  if (TEMP_FAILURE_RETRY(read(descriptor_of(line), &byte, 1)) != 1) return std::nullopt;
  return byte;
}

}  // namespace gpubench::os
