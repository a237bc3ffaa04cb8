// Real output of other tools, which is kept beside the project and not in it.

#include "report/read/lines.hpp"
#include "report/read/loader.hpp"
#include "report/read/quantity.hpp"
#include "tests/report/import/imported.hpp"

namespace gpubench::test {
namespace {

/// A row of EXPECTED.tsv: a figure as the tool printed it.
struct Printed {
  std::string file;
  std::string device;
  std::string figure;
  double value = 0;
  std::string unit;

  bool says(std::string_view words) const { return contains(figure, words); }

  /// Tensor instructions have no counterpart, and of nccl-tests' figures only one is kept.
  bool is_imported() const {
    if (file.substr(1).starts_with("ccl-tests")) {
      return says("out-of-place busbw") && !says("1 rank");
    }
    return !says("tensor") && !says("P2P=Enabled (peers CANNOT") &&
           !(says("latency") && says("Enabled"));
  }

  std::string benchmark() const {
    if (says("busbw")) {
      return "collective." +
             replace_all(figure.substr(0, figure.find_first_of(" ,")), "alltoall", "all_to_all");
    }
    for (const auto& [words, name] : {std::pair{"opposite", "transfer.duplex"},
                                      {"host to device", "transfer.h2d"},
                                      {"host->", "transfer.h2d"},
                                      {"device to host", "transfer.d2h"},
                                      {"->host", "transfer.d2h"},
                                      {"device to device", "transfer.d2d"},
                                      {"within device", "transfer.d2d"},
                                      {"diagonal", "transfer.d2d"},
                                      {"latency", "transfer.latency"},
                                      {"peer", "transfer.peer"},
                                      {"->", "transfer.peer"},
                                      {"both ways", "transfer.duplex"},
                                      {"global memory", "memory.read"},
                                      {"Dot", "memory.read"},
                                      {"Copy", "memory.copy"},
                                      {"Triad", "memory.triad"}}) {
      if (says(words)) return name;
    }
    return "compute.peak";
  }

  double converted() const {
    if (file.starts_with("bandwidthtest") && unit == "MB/s") return value * 1.024e-3;
    return value *
           imports::parse_unit(imports::first_word(unit)).value_or(imports::Scale{}).factor *
           (says("counted once") ? 2
            : says("both ways")  ? 0.5
                                 : 1);
  }

  bool is(const Run& run, const Result& result) const {
    const bool is_named =
        device.empty() || device == "(not printed)" || run.device(result.device).name == device;
    if (!is_named || result.benchmark != benchmark()) return false;
    if (says("meaningless")) return result.status == Status::implausible;
    if (says("never ok")) return result.status == Status::wrong;
    if (says("skipped")) return result.status == Status::skipped;
    if (benchmark() == "compute.peak" && result.params.text("type") != "fp32") return false;
    const double ratio = result.value.value_or(0) / converted();
    // The row gives one vector width, and the result is the best.
    return ratio > 1 - 1e-9 && ratio < (says(", float") ? 4 : 1 + 1e-9);
  }
};

TEST(PublishedFiles, GiveTheFiguresThatTheyPrint) {
  const std::filesystem::path samples = GPUBENCH_SOURCE_DIR "/../shared/samples";
  if (!exists(samples / "EXPECTED.tsv")) GTEST_SKIP() << samples << " is not there";
  for (const std::string& line : split(read_text_file(samples / "EXPECTED.tsv"), '\n')) {
    const std::vector<std::string> cells = split(line, '\t');
    if (cells.size() != 5 || cells[0] == "file") continue;
    const Printed printed{cells[0], cells[1], cells[2], parse_number(cells[3]).value_or(0),
                          cells[4]};
    if (!printed.is_imported()) continue;
    const auto has_it = [&](const gpubench::Run& run) {
      return std::ranges::any_of(run.results,
                                 [&](const Result& it) { return printed.is(run, it); });
    };
    EXPECT_TRUE(std::ranges::any_of(
        load_combined(std::array{InputFile{samples / printed.file}}, [](const std::string&) {}),
        has_it))
        << line;
  }
}

}  // namespace
}  // namespace gpubench::test
