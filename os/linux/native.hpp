#pragma once

#include <string>
#include <vector>

#include "os/files.hpp"

namespace gpubench::os {

/// Where a worker finds its line to the supervisor.
constexpr int line_descriptor = 3;

inline int descriptor_of(const File& file) { return static_cast<int>(file.handle()); }

/// As exec takes them, with a null pointer at the end.
inline std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

}  // namespace gpubench::os
