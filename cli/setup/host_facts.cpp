#include "cli/setup/host_facts.hpp"

#include <ctime>
#include <thread>

#include "core/system.hpp"
#include "core/timestamp.hpp"
#include "os/machine.hpp"
#include "os/memory.hpp"

namespace gpubench {

Host describe_host(const std::string& name) {
  Host host = os::describe_system();
  host.cpus = static_cast<int>(std::thread::hardware_concurrency());
  host.numa_nodes = os::usable_numa_nodes();
  for (const std::string& better : {environment("SLURMD_NODENAME"), name}) {
    if (!better.empty()) host.name = better;
  }
  return host;
}

std::string utc_now(const char* format) { return utc_text(std::time(nullptr), format); }

}  // namespace gpubench
