// What nvbandwidth prints, as text and with --json.

#include "core/json/mapping.hpp"
#include "report/read/lines.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/nvbandwidth.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {

struct NvbandwidthJsonTest {
  std::string name;
  std::string status;
  std::vector<std::vector<std::string>> rows;
};

void members(json::Of<NvbandwidthJsonTest> auto& it, auto& member) {
  member("name", it.name, json::Presence::required);
  member("status", it.status);
  member("bandwidth_matrix", it.rows);
}

namespace {

/// Of "Running host_to_device_memcpy_ce.", with `verb` "Running". Empty for any other line.
std::string announced_test(std::string_view line, std::string_view verb) {
  if (!line.starts_with(verb) || !contains(line, "_") || line.size() > 100) return "";
  return slug(words_of(line).back());
}

/// For a matrix that was pasted with neither the line above it nor the sum below.
std::string test_with_title(std::string_view title) {
  const std::string engine = contains(title, " SM ") ? "sm" : "ce";
  if (!title.starts_with("memcpy ")) return "";
  if (contains(title, "CPU(row) -> GPU")) return "host_to_device_memcpy_" + engine;
  if (contains(title, "CPU(row) <- GPU")) return "device_to_host_memcpy_" + engine;
  if (contains(title, "GPU(row) -> GPU")) return "device_to_device_memcpy_read_" + engine;
  if (contains(title, "GPU(row) <- GPU")) return "device_to_device_memcpy_write_" + engine;
  return contains(title, "local GPU") ? "device_local_copy" : "";
}

/// `text` is "NAME", "NAME (PCI)" or "NAME (PCI): (HOST)".
NvbandwidthCard listed_card(std::int64_t number, std::string_view text, const std::string& host) {
  const auto [title, own_host] = cut_at(text, ": (");
  return {own_host.ends_with(')') ? std::string{own_host.substr(0, own_host.size() - 1)} : host,
          number, std::string{title}};
}

class NvbandwidthLog {
 public:
  explicit NvbandwidthLog(Collector& collector) : collector_{collector} {}

  void read(std::string_view line) {
    const auto [key, text] = cut_at(line, ":");
    if (key == "nvbandwidth Version") {
      end_run();
      run_.version = text;
    } else if (key == "Driver Version") {
      run_.driver = text;
    } else if (!read_device(line)) {
      read_test(line);
    }
    previous_ = line;
  }

  void end_run() {
    end_matrix("");
    collect_nvbandwidth(std::exchange(run_, {}), collector_);
    running_.clear();
    host_.clear();
  }

 private:
  bool read_device(std::string_view line) {
    // "Process 2 (node1): device 0: NAME (PCI)".
    const auto [process, rest] = cut_at(line, "):");
    const auto rank = parse_whole(cut_at(cut_at(process, "Process").second, "(").first);
    if (const auto device = numbered(rest, "device"); device && rank) {
      run_.cards[*rank] =
          listed_card(device->first, device->second, std::string{cut_at(process, "(").second});
      return true;
    }
    const auto device = numbered(line, "Device");
    // After the tests, it is another tool's.
    if (!device || !run_.tests.empty()) return false;
    // Later versions print the host's name alone, above the devices.
    const bool is_host = !run_.version.empty() &&
                         previous_.find_first_of(" \t:") == std::string_view::npos &&
                         !slug(previous_).empty();
    if (run_.cards.empty() && is_host) host_ = previous_;
    run_.cards[device->first] = listed_card(device->first, device->second, host_);
    return true;
  }

  void read_test(std::string_view line) {
    if (std::string test = announced_test(line, "Running "); !test.empty()) {
      end_matrix("");
      running_ = std::move(test);
      matrices_ = 0;
    } else if (test = announced_test(line, "Waiv"); !test.empty()) {
      run_.tests.push_back({test, {}, Status::skipped, "nvbandwidth waived it"});
    } else if (contains(line, "(column)") || contains(line, "(row)")) {
      end_matrix("");
      matrix_.title = line;
    } else if (line.starts_with("SUM ")) {
      end_matrix(slug(words_of(line)[1]));
    } else if (!matrix_.title.empty()) {
      matrix_.read(line);
    } else if (!running_.empty() && matrices_ == 0) {
      const bool is_wrong =
          contains(line, "Invalid value when checking") || contains(line, "h_errorFlag");
      const bool is_error =
          contains(line, "in expression") || line.starts_with("ERROR") || reports_crash(line);
      if (!is_wrong && !is_error) return;
      run_.tests.push_back(
          {running_,
           {},
           is_wrong ? Status::wrong : Status::error,
           "nvbandwidth's " + running_ + " failed: " + printable(line.substr(0, 200))});
      running_.clear();
    }
  }

  /// The name in the sum is the surest, since the line above the matrix may be left out.
  void end_matrix(std::string name) {
    if (matrix_.title.empty()) return;
    if (name.empty()) {
      name = matrices_ == 0 && !running_.empty() ? running_ : test_with_title(matrix_.title);
    }
    // The first of a test's several matrices. The others keep names that have no counterpart.
    if (name.ends_with("_read1") || name.ends_with("_write1")) name.resize(name.rfind('_'));
    run_.tests.push_back({name, std::exchange(matrix_, {})});
    ++matrices_;
    if (run_.tests.size() > 1000) end_run();
  }

  Collector& collector_;
  NvbandwidthRun run_;
  std::string_view previous_;
  std::string host_;
  std::string running_;
  int matrices_ = 0;  ///< Of the running test.
  Matrix matrix_;
};

NvbandwidthTest from_json_test(const NvbandwidthJsonTest& saved, Collector& collector) {
  NvbandwidthTest test{saved.name};
  if (saved.rows.empty()) {
    const bool failed = saved.status == "Error";
    test.status = failed ? Status::error : Status::skipped;
    test.reason = failed ? "nvbandwidth's " + saved.name + " failed" : "nvbandwidth waived it";
  }
  for (std::int64_t row = 0; row < std::ssize(saved.rows); ++row) {
    const std::vector<std::string>& cells = saved.rows[static_cast<std::size_t>(row)];
    std::int64_t column = 0;
    for (const std::string& cell : cells) {
      // A test's matrices are stacked, and the first is at most square.
      if (row < std::ssize(cells)) {
        test.matrix.cells.push_back({row, column++, cell});
      } else if (parse_number(cell)) {
        collector.count_unmapped();
      }
    }
  }
  return test;
}

}  // namespace

void read_nvbandwidth_log(std::string_view text, Collector& collector) {
  NvbandwidthLog log{collector};
  Lines lines{without_cut_number(text, 2)};
  while (const auto line = lines.next()) log.read(trim(*line));
  log.end_run();
}

void read_nvbandwidth_json(const json::Json& content, Collector& collector) {
  const json::Path root{"nvbandwidth"};
  json::expect(content.is_object(), root, "an object");
  const json::MemberReader member{content, root};
  NvbandwidthRun run;
  std::string host;
  std::string error;
  std::vector<std::string> devices;
  std::vector<NvbandwidthJsonTest> tests;
  member("version", run.version);
  member("Driver Version", run.driver);
  member("Hostname", host);
  member("error", error);
  member("GPU Device list", devices);
  member("testcases", tests);
  if (tests.empty() && !error.empty()) {
    throw UsageError{"nvbandwidth measured nothing: " + printable(error.substr(0, 200))};
  }
  if (!error.empty()) collector.warn("nvbandwidth stopped with an error: " + error.substr(0, 200));

  for (const std::string& line : devices) {
    if (const auto device = numbered(line, "")) {
      run.cards[device->first] = listed_card(device->first, device->second, host);
    }
  }
  for (const NvbandwidthJsonTest& test : tests) {
    run.tests.push_back(from_json_test(test, collector));
  }
  collect_nvbandwidth(run, collector);
}

}  // namespace gpubench::imports
