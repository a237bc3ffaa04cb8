// The main program of every worker. What it says and hears is in core/protocol.hpp.

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <iterator>
#include <span>

#include "backends/fpga/fpga.hpp"
#include "backends/host/pci.hpp"
#include "core/system.hpp"
#include "os/child.hpp"
#include "os/process.hpp"
#include "os/shared_library.hpp"
#include "suites/harness/catalogue.hpp"
#include "suites/harness/session.hpp"
#include "suites/network/relay.hpp"

namespace gpubench {
namespace {

/// Never closed, since the supervisor takes its closing for the end of this process.
const os::File& supervisor_line() {
  static const auto* const line = new os::File{os::line_to_parent()};
  return *line;
}

void send(const Record& record) {
  if (!supervisor_line().write(encode(record) + "\n")) std::_Exit(1);  // Nobody is listening.
}

void describe_devices(Driver& driver, const std::string& library) {
  const int count = driver.device_count();
  for (int index = 0; index < count; ++index) {
    try {
      DeviceInfo device = driver.describe(index);
      device.driver_library = path_of_loaded(library);
      device.kernel_module = kernel_module_of(device);
      if (device.is_real_accelerator()) {
        device.pci_path = PciDevice{device.pci}.path();
        device.in_laptop = is_laptop_chassis();
      }
      send({.kind = RecordKind::device, .index = index, .device = device});
    } catch (const DriverError& error) {  // One lost card must not hide the others.
      send({.kind = RecordKind::fault,
            .message = "device " + std::to_string(index) + ": " + error.what()});
    }
  }
}

void serve(const DescribeRequest& request) {
  const std::string& library = request.library;
  std::unique_ptr<Driver> driver;
  try {
    driver = load_driver();
    describe_devices(*driver, library);
  } catch (const DriverError& error) {
    send({.kind = RecordKind::fault, .message = error.what()});
  }
  DriverFacts facts = driver ? driver->facts() : DriverFacts{};
  if (!library.empty()) {
    // Neither the ICD loader nor CUDA's runtime says why a library did not load, so load it again.
    facts.load_error = load_error_of(library);
    facts.library = path_of_loaded(library);
  }
  send({.kind = RecordKind::facts, .facts = facts});
}

/// The supervisor sends a line for each record that it is ready for, so that workers can take
/// turns. Only orders to the nodes of a network fill one.
std::string hear() {
  std::string line;
  while (!line.ends_with('\n')) {
    const std::optional<char> letter = os::read_byte(supervisor_line());
    if (!letter) std::_Exit(1);
    line += *letter;
  }
  return line;
}

class Turns {
 public:
  void await() {
    if (!has_turn_) hear();
    has_turn_ = true;
  }

  /// A case does not wait after its progress, so the card stays loaded while that is saved.
  void answer(const Record& record) {
    await();
    send(record);
    has_turn_ = false;
  }

 private:
  bool has_turn_ = false;
};

void serve(const MeasureRequest& request) {
  const auto is_exclusive = [](const Result& planned) {
    return benchmark_named(planned.benchmark).concurrency == Concurrency::exclusive;
  };
  Turns turns;
  turns.await();
  Session session{request, load_driver};
  session.on_progress = [&](const Result& so_far) {
    turns.answer({.kind = RecordKind::progress, .result = so_far});
  };
  turns.answer({.kind = RecordKind::ready});
  if (request.stocks_up) {
    turns.await();
    session.stock_up();
    turns.answer({.kind = RecordKind::ready});
  }
  for (std::size_t i = 0; i < request.cases.size(); ++i) {
    turns.await();
    const Result result = session.run(request.cases[i]);
    // After its last turn the worker may wait for seven others, which need pinned memory too.
    const auto rest = std::span{request.cases}.subspan(i + 1);
    if (is_exclusive(result) && !rest.empty() && std::ranges::none_of(rest, is_exclusive)) {
      session.release_kept_buffers();
    }
    turns.answer({.kind = RecordKind::result, .result = result});
    // An error can stick to a context, so the remaining cases get a fresh worker.
    if (result.status == Status::error) return;
  }
}

void serve(const CompileRequest& request) {
  const std::unique_ptr<Driver> driver = load_driver();
  const std::unique_ptr<Device> device = driver->open(request.device.index);
  const std::string binary = fpga_of(*device).compile(read_system_file(request.source_file));
  std::ofstream file{std::filesystem::path{request.binary_file}, std::ios::binary};
  if (!(file << binary).flush()) {
    throw std::runtime_error{"cannot write it: " + last_system_error()};
  }
}

void serve(const NetworkRequest& request) { serve_network(request, {hear, send}, load_driver); }

}  // namespace
}  // namespace gpubench

int main() {
  using namespace gpubench;
  os::prepare_process();
  if (!supervisor_line().is_open()) {
    std::cerr << "This is a worker, which gpubench starts by itself. Try: gpubench run all\n";
    return 2;
  }
  try {
    std::visit([](const auto& request) { serve(request); },
               decode_request(std::string{std::istreambuf_iterator{std::cin}, {}}));
  } catch (const std::exception& error) {
    send({.kind = RecordKind::fault, .message = error.what()});
  }
  return 0;
}
