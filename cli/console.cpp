#include "cli/console.hpp"

#include <string>

#include "core/error.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/files.hpp"

namespace gpubench {
namespace {

void print_labelled(std::string label, std::string_view text) {
  std::string lines;
  for (const std::string& line : split(text, '\n')) {
    lines += label + printable(line) + "\n";
    label.assign(label.size(), ' ');
  }
  os::print(os::Stream::error, lines);
}

}  // namespace

void print_result(std::string_view text) {
  if (!os::print(os::Stream::output, text)) {
    throw UsageError{"cannot write to standard output: " + last_system_error()};
  }
}

void print_note(std::string_view text) { print_labelled("", text); }
void print_warning(std::string_view text) { print_labelled("warning: ", text); }
void print_error(std::string_view text) { print_labelled("error: ", text); }

}  // namespace gpubench
