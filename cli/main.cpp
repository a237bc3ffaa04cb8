#include <csignal>
#include <exception>

#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "cli/doctor/presentation.hpp"
#include "cli/setup/device_choice.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"

int main(int argc, char** argv) {
  using namespace gpubench;
  std::signal(SIGPIPE, SIG_IGN);
  const auto fail = [](const std::exception& error, Exit exit) {
    print_error(error.what());
    return static_cast<int>(exit);
  };
  try {
    return static_cast<int>(execute_command_line(argc, argv));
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
