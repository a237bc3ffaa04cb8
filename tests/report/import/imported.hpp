#pragma once

#include <gmock/gmock.h>

#include "core/text.hpp"
#include "report/read/formats.hpp"
#include "report/read/input_file.hpp"
#include "tests/support/errors.hpp"

namespace gpubench::test {

inline const std::filesystem::path import_fixtures = GPUBENCH_SOURCE_DIR "/tests/fixtures/import";

inline std::string fixture_text(const std::string& name) {
  return read_text_file(import_fixtures / name);
}

inline std::vector<Run> machines_in(const std::string& bytes) {
  return parse_machines(decode_text(bytes), [](const std::string& /*warning*/) {});
}

/// As they were before they were judged and saved.
inline std::vector<Run> without_verdicts(std::vector<Run> runs) {
  for (Run& run : runs) run.recorded = {};
  return runs;
}

inline Run imported(const std::string& fixture) { return machines_in(fixture_text(fixture)).at(0); }

/// The fixture with one thing changed.
inline Run imported(const std::string& fixture, std::string_view part, std::string_view by) {
  return machines_in(replace_all(fixture_text(fixture), part, by)).at(0);
}

inline constexpr std::array tool_logs{
    "clpeak-1.log",       "clpeak-2.log",      "nvbandwidth.log",  "bandwidth-test.log",
    "cuda-z.txt",         "hpcc-stream-1.log", "hpcc-2.log",       "nccl-tests.log",
    "rccl-tests-old.log", "p2p-test.log",      "babel-stream.log", "rocm-bandwidth-test.log"};

inline std::vector<std::string> warnings_for(const std::string& bytes) {
  std::vector<std::string> warnings;
  parse_machines(bytes, [&](const std::string& it) { warnings.push_back(it); });
  return warnings;
}

inline std::string error_for(const std::string& bytes) {
  return message_of([&] { machines_in(bytes); });
}

/// "cuda:0 transfer.d2d (copy) 1500" for each result, with the status where there is no value.
inline std::vector<std::string> summary(const Run& run) {
  std::vector<std::string> lines;
  lines.reserve(run.results.size());
  for (const Result& result : run.results) {
    lines.push_back(result.device + " " + describe(result) + " " +
                    (result.value ? Value{*result.value}.text() : name_of(result.status)));
  }
  return lines;
}

}  // namespace gpubench::test
