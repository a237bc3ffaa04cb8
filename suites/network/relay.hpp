#pragma once

#include <functional>
#include <string>

#include "backends/device.hpp"
#include "core/protocol.hpp"

namespace gpubench {

/// How a worker talks to its supervisor: it hears a line before each record that it sends.
struct SupervisorLine {
  std::function<std::string()> hear;
  std::function<void(const Record&)> send;
};

/// Joins the other nodes, and then passes orders and reports between them and the first node's
/// supervisor. It ends the process, which may have a thread that hangs.
[[noreturn]] void serve_network(const NetworkRequest& request, const SupervisorLine& supervisor,
                                const std::function<std::unique_ptr<Driver>()>& load);

}  // namespace gpubench
