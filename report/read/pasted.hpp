#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Undoes what terminals, launchers, CI systems and web pages do to a tool's output.
namespace gpubench::imports {

/// What one process printed.
struct ProcessOutput {
  std::string label;  ///< Its host or rank, where the log holds several processes.
  std::string text;
};

/// The log without colours, no-break spaces, Markdown's fences and bars, and whatever stands in
/// front of its lines: a quote mark, a timestamp, a rank. No list of launchers is needed for that.
/// A tool prints `line_starts` at the start of a line, so what precedes one is a prefix, and goes
/// from every line that has it, with any digits. Processes that each ran a tool, and whose lines
/// are interleaved, come apart. There is at least one.
std::vector<ProcessOutput> undo_pasting(std::string_view log,
                                        std::span<const std::string_view> line_starts);

/// The command after a shell's prompt, such as "$ " or "me@node:~# ". Empty for any other line.
std::string_view command_in(std::string_view line);

}  // namespace gpubench::imports
