#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

#include "tests/support/scratch_folder.hpp"

namespace gpubench::test {

/// The folder's probe.html, after Chromium has run its scripts.
inline std::string dump_dom(const ScratchFolder& folder) {
  // Containers have no user namespaces for the sandbox, and little shared memory.
  const std::string command =
      "cd " + folder.path().string() +
      " && HOME=$PWD timeout 300 chromium --headless --no-sandbox "
      "--disable-gpu --disable-dev-shm-usage --disable-background-networking "
      "--user-data-dir=profile "
      "--allow-file-access-from-files --dump-dom \"file://$PWD/probe.html\" >dom 2>log";
  EXPECT_EQ(std::system(command.c_str()), 0) << folder.read("log");
  return folder.read("dom");
}

}  // namespace gpubench::test
