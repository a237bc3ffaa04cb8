#include "os/machine.hpp"

#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "core/system.hpp"
#include "os/linux/native.hpp"

namespace gpubench::os {

const Conventions& conventions() {
  static const Conventions all{
      .is_windows = false,
      .list_separator = ':',
      .program_suffix = "",
      .cuda_driver = "libcuda.so.1",
      .nvml = "libnvidia-ml.so.1",
      .cublaslt = "libcublasLt.so.{}",
      .python = "python3",
      .system_log = "the kernel log (dmesg)",
      .usual_prefixes = {"/usr/local/cuda*", "/opt/cuda", home_folder() + "/.local",
                         home_folder() + "/.pyenv/versions/*"},
      .libraries_in_prefix = {"lib*"},
      .packages_in_prefix = {"lib*/python3*/*-packages", "."},
      .libraries_in_package = {"lib"}};
  return all;
}

Host describe_system() {
  utsname system{};
  uname(&system);
  Host host{.name = std::data(system.nodename),
            .os = value_of_key(read_system_file("/etc/os-release"), "PRETTY_NAME", '='),
            .kernel = std::data(system.release),
            .cpu = value_of_key(read_system_file("/proc/cpuinfo"), "model name", ':'),
            .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE)};
  std::erase(host.os, '"');
  if (host.cpu.empty()) host.cpu = std::data(system.machine);
  return host;
}

std::optional<std::string> read_kernel_log(const std::filesystem::path& root) {
  // At the log's end a read would wait for the next message.
  const File log{open((root / "dev/kmsg").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
  if (!log.is_open()) return std::nullopt;
  std::string text;
  std::array<char, 8192> record{};
  for (ssize_t size = 1; size > 0 || (size < 0 && errno == EPIPE);) {
    size = read(descriptor_of(log), record.data(), record.size());
    if (size > 0) text.append(record.data(), static_cast<std::size_t>(size));
  }
  return text;
}

bool has_laptop_role() { return false; }
std::vector<std::string> registered_opencl_drivers() { return {}; }
std::vector<DisplayAdapter> display_adapters() { return {}; }

}  // namespace gpubench::os
