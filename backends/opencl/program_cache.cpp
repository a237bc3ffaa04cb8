#include "backends/opencl/program_cache.hpp"

#include <fmt/core.h>

#include <sstream>

namespace gpubench::opencl {

ProgramCache::ProgramCache(const std::string& file) : file_{os::File::open_shared(file)} {
  std::istringstream entries{file_.is_open() ? file_.contents() : ""};
  std::size_t key = 0;
  std::streamsize size = 0;
  while (entries >> key >> size && entries.ignore()) {
    std::string binary(static_cast<std::size_t>(size), '\0');
    // Another worker may still be writing the last one.
    if (entries.read(binary.data(), size)) binaries_[key] = std::move(binary);
  }
}

std::optional<std::string> ProgramCache::find(const std::string& recipe) const {
  const auto found = binaries_.find(std::hash<std::string>{}(recipe));
  return found == binaries_.end() ? std::nullopt : std::optional{found->second};
}

void ProgramCache::add(const std::string& recipe, const std::string& binary) const {
  if (!file_.is_open()) return;
  // In one write, which keeps the entries of concurrent workers apart.
  file_.write(fmt::format("{} {}\n", std::hash<std::string>{}(recipe), binary.size()) + binary);
}

}  // namespace gpubench::opencl
