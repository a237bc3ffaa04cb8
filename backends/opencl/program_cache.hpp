#pragma once

#include <map>
#include <optional>
#include <string>

#include "os/files.hpp"

namespace gpubench::opencl {

/// Compiled programs, shared by all the workers that one `gpubench` starts for a driver. ROCm keeps
/// no cache of its own before 6.4, and would compile each kernel for each card in each round.
/// Nothing outlives the run, so an updated compiler is never hidden by its predecessor's code.
class ProgramCache {
 public:
  /// The file is a series of "KEY SIZE\n" and so many bytes. With no file, nothing is kept.
  explicit ProgramCache(const std::string& file);

  /// `recipe` is everything that the binary depends on.
  std::optional<std::string> find(const std::string& recipe) const;
  void add(const std::string& recipe, const std::string& binary) const;

 private:
  os::File file_;
  std::map<std::size_t, std::string> binaries_;
};

}  // namespace gpubench::opencl
