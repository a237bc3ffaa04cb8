#include <cstdio>
#include <exception>
#include <filesystem>
#include <functional>
#include <vector>

#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "cli/doctor/presentation.hpp"
#include "cli/outputs.hpp"
#include "cli/setup/device_choice.hpp"
#include "cli/setup/host_facts.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"
#include "core/system.hpp"
#include "os/process.hpp"

namespace gpubench {
namespace {

int status_of(const std::function<Exit()>& command) {
  const auto fail = [](const std::exception& error, Exit exit) {
    print_error(error.what());
    return static_cast<int>(exit);
  };
  try {
    return static_cast<int>(command());
  } catch (const Interrupted& interrupted) {
    return fail(interrupted, interruption().value_or(Exit::interrupted));
  } catch (const UsageError& error) {
    return fail(error, Exit::bad_usage);
  } catch (const NoUsableDevice& error) {
    print_error(error.what());
    doctor::print_diagnosis(error.inventory(), error.tried());
    return static_cast<int>(Exit::nothing_measured);
  } catch (const NoDeviceError& error) {
    return fail(error, Exit::nothing_measured);
  } catch (const std::exception& error) {
    return fail(error, Exit::internal_error);
  }
}

/// Someone who types no command gets the quick profile, with its page in their browser.
Exit run_for_double_click() {
  std::filesystem::current_path(home_folder());
  const std::string stem = fresh_result_stem(describe_host("").name);
  const std::string result = stem + ".json";
  const std::string page = stem + ".html";
  const std::vector<const char*> words{"gpubench", "run",          "all", "--profile", "quick",
                                       "-o",       result.c_str(), "-o",  page.c_str()};
  const Exit exit = execute_command_line(static_cast<int>(words.size()), words.data());
  if (std::filesystem::exists(page)) os::open_on_desktop(page);
  return exit;
}

}  // namespace
}  // namespace gpubench

int main(int argc, char** argv) {
  using namespace gpubench;
  os::prepare_process();
  if (argc > 1 || !os::has_window_of_its_own()) {
    return status_of([&] { return execute_command_line(argc, argv); });
  }
  const int status = status_of(run_for_double_click);
  print_note("Press Enter to close this window.");
  std::getchar();
  return status;
}
