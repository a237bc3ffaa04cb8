#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/files.hpp"

namespace gpubench::os {

struct Ending {
  int code = 0;
  std::string crash;           ///< "signal 11 (Segmentation fault)". Empty when it exited.
  bool never_started = false;  ///< The program, or a library that it links, is missing.
};

/// A process with a line to this one, apart from its output, to which drivers write. It dies with
/// the thread that made it. Ctrl-C does not reach it, so that this process can save first.
class Child {
 public:
  /// `variables` are its whole environment, as NAME=VALUE. It reads `input` as standard input. All
  /// that it prints goes to `output`, or without one to standard error.
  Child(const std::string& program, std::vector<std::string> variables, std::string_view input,
        const File* output);

  /// A child that has gone shows in `receive`.
  void send(std::string_view text) const;
  /// What comes within a tenth of a second, which may be empty. Nothing once the line is closed.
  std::optional<std::string> receive() const;

  /// With whatever it has started.
  void kill() const;
  /// Nothing while it runs. Not to be asked again after that.
  std::optional<Ending> ending() const;

 private:
  File line_;
  [[maybe_unused]] int id_ = -1;
  File process_;  ///< Of Windows, as is the job.
  File job_;
};

/// In a child, its end of the line, which programs that it starts do not get. Not open in a
/// process that was started in another way.
File line_to_parent();
/// Waits for one. Nothing once the line is closed.
std::optional<char> read_byte(const File& line);

}  // namespace gpubench::os
