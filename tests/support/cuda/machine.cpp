#include "tests/support/cuda/machine.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include <chrono>
#include <string_view>
#include <thread>
#include "tests/support/cuda/runtime.hpp"

namespace gpubench::standin {
namespace {

Machine machine_from_environment() {
  Machine made;
  if (const char* error = std::getenv("STANDIN_CUDA_ERROR")) {
    made.start_error = static_cast<cudaError_t>(std::stoi(error));
  }
  if (const char* version = std::getenv("STANDIN_CUDA_DRIVER")) {
    made.driver_version = std::stoi(version);
    made.nvml_installed = made.driver_version > 0;
  }
  if (const char* error = std::getenv("STANDIN_CUDA_IMAGE_ERROR")) {
    made.image_error = static_cast<cudaError_t>(std::stoi(error));
  }
  if (const char* bytes = std::getenv("STANDIN_CUDA_HELD")) made.held_by_others = std::stoul(bytes);
  if (const char* names = std::getenv("CUDA_VISIBLE_DEVICES")) made.visible_devices = names;
  if (const char* unit = std::getenv("STANDIN_CUDA_SLOW_UNIT")) made.slow_unit = std::stoi(unit);
  if (const char* unit = std::getenv("STANDIN_CUDA_WRONG_UNIT")) made.wrong_unit = std::stoi(unit);
  // As if libcuda were in that folder, and nowhere else.
  if (const char* folder = std::getenv("STANDIN_CUDA_FOLDER")) {
    const char* path = std::getenv("LD_LIBRARY_PATH");
    if (path == nullptr || !std::string_view{path}.ends_with(folder)) {
      made = {
          .driver_version = 0, .start_error = cudaErrorInsufficientDriver, .nvml_installed = false};
    }
  }
  made.sliced = std::getenv("STANDIN_CUDA_MIG") != nullptr;
  made.cublaslt_on_library_path = std::getenv("STANDIN_CUDA_NO_CUBLASLT") == nullptr;
  made.nccl_on_library_path = std::getenv("STANDIN_CUDA_NO_NCCL") == nullptr;
  if (std::getenv("STANDIN_CUDA_NCCL_HANGS") != nullptr) {
    made.nccl_fault = NcclFault::hangs_in_gather;
  }
  if (std::getenv("STANDIN_CUDA_NCCL_SPOILS") != nullptr) {
    made.nccl_fault = NcclFault::spoils_last_element;
  }
  return made;
}

struct LeakCheck {
  std::map<std::string, int> held;

  ~LeakCheck() {
    if (!held.empty()) abort_with("leaked: " + held.begin()->first);
  }
};

LeakCheck leak_check;

}  // namespace

Machine& machine() {
  static Machine state = machine_from_environment();
  return state;
}

void delay_if_slow(const std::string& call) {
  if (machine().slow_call != call) return;
  std::this_thread::sleep_for(std::chrono::duration<double>{slow_call_seconds});
}

Runtime& runtime() {
  static Runtime state;
  return state;
}

std::map<std::string, int> held_resources() { return leak_check.held; }

void count_resource(const std::string& kind, int change) {
  leak_check.held[kind] += change;
  if (leak_check.held[kind] == 0) leak_check.held.erase(kind);
}

void reset() {
  machine() = {};
  runtime() = {};
}

std::string Gpu::name() const {
  std::string text = slice == 0 ? "GPU" : "MIG";
  const auto uuid = uuid_of(card + device_count * slice);
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    for (const int digit : {uuid.at(i) / 16, uuid.at(i) % 16}) text += "0123456789abcdef"[digit];
  }
  return text;
}

std::size_t Gpu::memory_bytes() const {
  return machine().model.memory_bytes / (slice == 0 ? 1 : 2);
}

std::vector<Gpu> visible_gpus() {
  const std::vector<Gpu> all =
      machine().sliced ? std::vector<Gpu>{{0, 1}, {0, 2}, {1}} : std::vector<Gpu>{{0}, {1}};
  std::vector<Gpu> visible;
  std::istringstream names{machine().visible_devices.value_or("0,1")};
  for (std::string name; std::getline(names, name, ',') && !name.empty();) {
    const auto found = std::ranges::find_if(all, [&](const Gpu& gpu) {
      return name == std::to_string(gpu.card) || gpu.name().starts_with(name);
    });
    if (found == all.end()) break;
    if (found->slice != 0) return {*found};
    visible.push_back(*found);
  }
  return visible;
}

std::array<unsigned char, 16> uuid_of(int card) {
  std::array<unsigned char, 16> uuid{};
  for (int i = 0; i < 16; ++i) uuid.at(i) = static_cast<unsigned char>(0x11 * i + card);
  return uuid;
}

void abort_with(const std::string& message) {
  std::fprintf(stderr, "CUDA stand-in: %s\n", message.c_str());
  std::abort();
}

}  // namespace gpubench::standin
