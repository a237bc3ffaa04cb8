#include "report/read/tools/nccl_environment.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/result_file.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/pasted.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {

void NcclEnvironment::read(std::string_view line) {
  if (!contains(line, "NCCL")) return;
  // "NCCL version 2.16.5+cuda12.0", with or without the prefix of a message.
  if (const std::string_view version = cut_at(line, "NCCL version ").second; !version.empty()) {
    version_ = version.substr(0, version.find_first_not_of("0123456789."));
  } else if (contains(line, "NCCL INFO")) {
    read_message(cut_at(line, "NCCL INFO").second);
  } else if (!contains(line, "NCCL WARN")) {  // A warning advises settings that were not made.
    read_command(line);
  }
}

void NcclEnvironment::read_message(std::string_view message) {
  if (message.starts_with("NVLS multicast support is not available")) lacks_multicast_ = true;
  if (message.starts_with("Using network ")) {
    network_ = printable(cut_at(message, "network").second.substr(0, 40));
  }
  // "Channel 00/0 : 8[0] -> 0[0] [receive] via NET/IB/0/GDRDMA". One channel with it is enough.
  if (const std::string_view route = cut_at(message, " via NET/").second; !route.empty()) {
    if (network_.empty()) network_ = printable(cut_at(route, "/").first.substr(0, 40));
    uses_gpudirect_ = uses_gpudirect_ == true || contains(route, "GDRDMA");
  }
  const auto [name, value] = cut_at(message, " set by environment to ");
  if (!is_nccl_tuning(name) || value.empty()) return;
  // A number is followed by a full stop.
  settings_[std::string{name}] = value.substr(0, value.size() - (value.ends_with('.') ? 1 : 0));
}

/// "NCCL_ALGO=Ring ./test", "mpirun -x NCCL_ALGO=Ring", "srun --export=ALL,NCCL_ALGO=Ring", and the
/// shell's export and unset.
void NcclEnvironment::read_command(std::string_view line) {
  const std::string_view prompted = command_in(line);
  const std::vector<std::string_view> words = words_of(prompted.empty() ? line : prompted);
  // A sentence that mentions a setting did not make it. A root's bare prompt looks like a comment.
  const auto is_of_command = [](std::string_view word) {
    return word == "export" || word == "unset" || word == "-x" || word == "\\" ||
           word.ends_with("_perf") || word.starts_with("--export") || word.ends_with("run");
  };
  const bool is_comment =
      prompted.empty() && words.front().starts_with('#') && !contains(line, "_perf");
  if (is_comment || (words.size() > 1 && std::ranges::none_of(words, is_of_command))) return;

  for (const std::string_view word : words) {
    // A value may have commas of its own, and srun puts one between its variables.
    for (const std::string& piece :
         split(replace_all(std::string{word}, ",NCCL_", " NCCL_"), ' ')) {
      const std::size_t start = std::min(piece.find("NCCL_"), piece.size());
      read_assignment(words.front(), std::string_view{piece}.substr(start));
    }
  }
}

void NcclEnvironment::read_assignment(std::string_view program, std::string_view text) {
  const std::string name{cut_at(text, "=").first};
  if (!is_nccl_tuning(name)) return;
  if (program == "unset") exported_.erase(name);

  std::string value{cut_at(text, "=").second};
  std::erase_if(value, [](char letter) { return letter == '"' || letter == '\''; });
  while (value.ends_with(';')) value.pop_back();
  if (value.empty() || value.starts_with('$')) return;
  (program == "export" ? exported_ : settings_)[name] = value;
}

void NcclEnvironment::apply_to(DeviceInfo& device) {
  device.lacks_multicast |= std::exchange(lacks_multicast_, false);
  settings_.insert(exported_.begin(), exported_.end());
  if (settings_.empty() && version_.empty() && network_.empty()) return;

  if (!device.collective_library) device.collective_library = {.name = "nccl"};
  if (!network_.empty()) device.collective_library->network = std::exchange(network_, {});
  device.collective_library->uses_gpudirect =
      std::max(device.collective_library->uses_gpudirect, std::exchange(uses_gpudirect_, {}));
  if (!version_.empty()) device.collective_library->version = std::exchange(version_, {});
  for (const auto& [name, value] : std::exchange(settings_, {})) {
    device.collective_library->settings.try_emplace(name, value);
  }
}

/// "NET/IB: [0] mlx5_0:uverbs0:1/IB provider=Mlx5 speed=400000 ...", with the speed in Mbit/s.
void read_nccl_nics(std::string_view text, Run& run) {
  if (!contains(text, "NET/IB")) return;
  std::vector<Nic>& nics = run.topology.nics;
  for (Lines lines{text}; const auto line = lines.next();) {
    const std::string_view listed = cut_at(cut_at(*line, "NET/IB: [").second, "]").second;
    const std::optional<double> speed = parse_number(first_word(cut_at(listed, " speed=").second));
    Nic nic;
    nic.name = printable(cut_at(listed, ":").first.substr(0, 40));
    if (!speed || nics.size() >= max_devices / 2 || run.topology.nic_named(nic.name) != nullptr) {
      continue;
    }
    nic.state = "ACTIVE";  // NCCL lists no other.
    nic.link_layer = contains(first_word(listed), "RoCE") ? "Ethernet" : "InfiniBand";
    nic.gigabits = std::clamp(*speed / 1000, 0.0, 1e5);
    nics.push_back(std::move(nic));
  }
  // Where they sit is not known, so only their rates tell the rails from the rest.
  double fastest = 0;
  for (const Nic& nic : nics) fastest = std::max(fastest, nic.gigabits);
  for (Nic& nic : nics) nic.is_rail = nic.gigabits == fastest;
}

}  // namespace gpubench::imports
