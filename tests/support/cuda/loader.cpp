// Takes the place of dlopen, so that NVIDIA's real libraries stay out of sight where they are
// installed too.

#include <sys/stat.h>

#include <string_view>

#include "tests/support/cuda/machine.hpp"

namespace {

bool is_same_file(const char* path, const char* other) {
  struct stat first{};
  struct stat second{};
  return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

}  // namespace

extern "C" void* __real_dlopen(const char* name, int flags);

extern "C" void* __wrap_dlopen(const char* name, int flags) {
  const gpubench::standin::Machine& machine = gpubench::standin::machine();
  const std::string_view wanted = name == nullptr ? "" : name;
  if (wanted == "libnvidia-ml.so.1") {
    return machine.nvml_installed ? __real_dlopen(STANDIN_NVML, flags) : nullptr;
  }
  if (wanted == "libcublasLt.so.12" || wanted == "libcublasLt.so.13") {
    return machine.cublaslt_on_library_path ? __real_dlopen(STANDIN_CUBLASLT, flags) : nullptr;
  }
  if (wanted == "libcuda.so.1" && machine.has_multicast) return __real_dlopen(nullptr, flags);
  if (wanted == "libnccl.so.2") {
    return machine.nccl_on_library_path ? __real_dlopen(STANDIN_NCCL, flags) : nullptr;
  }
  const auto is_other_than = [&](std::string_view library, const char* standin) {
    return wanted.find(library) != std::string_view::npos && !is_same_file(name, standin);
  };
  const bool is_real = wanted == "libcuda.so.1" || is_other_than("libcublasLt", STANDIN_CUBLASLT) ||
                       is_other_than("libnccl", STANDIN_NCCL);
  return is_real ? nullptr : __real_dlopen(name, flags);
}
