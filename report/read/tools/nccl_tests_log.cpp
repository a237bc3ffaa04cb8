// What nccl-tests and rccl-tests print. Columns have come and gone over the years, and the heading
// is often not pasted, so a row is read by its own shape.

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/known_errors.hpp"
#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/nccl_environment.hpp"
#include "report/read/tools/nccl_tests.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

using Words = std::span<const std::string_view>;

/// "all_reduce" of "./build/all_reduce_perf" or "all_reduce.cu:44".
std::string nccl_program_in(std::string_view line) {
  // Those that end in another's name come first.
  for (const std::string name :
       {"all_reduce", "all_gather", "reduce_scatter", "alltoallv", "alltoall", "broadcast",
        "sendrecv", "hypercube", "reduce", "scatter", "gather"}) {
    if (contains(line, name + "_perf") || contains(line, name + ".cu")) return name;
  }
  return "";
}

/// "Rank 0 Group 0 Pid 77 on node0 device 0 [0000:8f:00] NVIDIA H200". The tests of NCCL 1 name no
/// host: "Rank 0 uses device 0 [0x73] NAME", or "Device 0 -> 0 [0x73] NAME".
std::optional<NcclRank> nccl_rank_in(std::string_view line) {
  const auto [before, device] = cut_at(line, line.starts_with("Device ") ? " -> " : " device ");
  const std::string_view host =
      contains(before, " on ") ? cut_at(before, " on ").second : "localhost";
  const std::optional<std::int64_t> number = parse_whole(first_word(device));
  const auto [address, name] = cut_at(cut_at(device, "[").second, "]");
  const bool is_listing = line.starts_with("Rank ") || line.starts_with("Device ");
  if (!is_listing || !number || name.empty()) return std::nullopt;
  return NcclRank{std::string{host},
                  *number,
                  {.kind = DeviceKind::gpu, .name = std::string{name}, .pci = pci_address(address)},
                  parse_whole(first_word(cut_at(line, " ").second)).value_or(0)};
}

/// "SIZE COUNT TYPE".
bool starts_nccl_row(Words words) {
  return words.size() > 2 && parse_whole(words[0]) && parse_whole(words[1]) &&
         !parse_number(words[2]);
}

/// Old versions give the largest error, which rccl-tests marks when it is too large, and later
/// ones a count.
bool shows_wrong_values(std::string_view cell, bool is_count) {
  return cell.ends_with('*') || (is_count && parse_number(cell) > 0.0);
}

/// "SIZE COUNT TYPE [REDOP] [ROOT]", and "TIME ALGBW BUSBW WRONG" out of place and then in place.
std::optional<NcclRow> nccl_row_in(Words words) {
  if (!starts_nccl_row(words) || words.size() < 7) return std::nullopt;
  NcclRow row{.bytes = parse_whole(words[0]).value_or(0),
              .count = parse_whole(words[1]).value_or(0),
              .type = std::string{words[2]}};
  words = words.subspan(3);
  const bool has_reduction = !parse_number(words[0]);
  if (has_reduction && words[0] != "none") row.reduction = words[0];
  words = words.subspan(has_reduction ? 1 : 0);
  // Rates have a decimal point, and neither a root nor an old error has.
  const bool has_root = words.size() > 3 && !contains(words[0], ".") && contains(words[3], ".");
  row.has_root = has_root && words[0] != "-1";
  words = words.subspan(has_root ? 1 : 0);
  // A rate with nothing after it may be cut off.
  if (words.size() < 4 || !parse_number(words[0]) || !contains(words[1], ".")) return std::nullopt;
  row.time = parse_number(words[0]).value_or(0);
  row.algorithm_rate = parse_number(words[1]).value_or(0);
  row.bus_rate = words[2];
  row.has_in_place = words.size() > 7;
  const std::string_view in_place = row.has_in_place ? words[7] : words[3];
  // Counts came with the layout that always has both REDOP and ROOT, where "4e-07" never occurs.
  const bool is_count =
      has_reduction && has_root && !contains(words[3], "e-") && !contains(in_place, "e-");
  row.is_wrong = shows_wrong_values(words[3], is_count) || shows_wrong_values(in_place, is_count);
  row.checks_only_out_of_place = words[3] != "N/A" && in_place == "N/A";
  return row;
}

/// "node3: Test CUDA failure common.cu:891 'system not yet initialized'".
bool reports_test_failure(std::string_view line) {
  constexpr std::array signs{"Test NCCL failure", "Test CUDA failure", "Test HIP failure",
                             "Test failure", "Test timeout"};
  return std::ranges::any_of(signs, [&](const char* sign) { return contains(line, sign); });
}

/// Whether a terminal wrapped `line` at `width` columns, and `next` is the rest of it.
bool is_wrapped(std::string_view line, std::string_view next, std::size_t width) {
  const std::vector<std::string_view> rest = words_of(next);
  if (rest.empty() || next.starts_with('#') || starts_nccl_row(rest)) return false;
  if (line.starts_with("#  Rank")) return line.size() == width && rest.size() <= 4;
  // Blanks at the end of a line may have been lost.
  return line.size() + 12 >= width && starts_nccl_row(words_of(line)) && !contains(line, "NCCL") &&
         std::ranges::all_of(
             rest, [](std::string_view it) { return parse_number(it) || it.ends_with('A'); });
}

std::string unwrapped(std::string_view text) {
  std::size_t width = 0;
  for (Lines lines{text}; const auto line = lines.next();) width = std::max(width, line->size());

  std::string whole;
  std::string_view last;
  for (Lines lines{text}; const auto line = lines.next();) {
    whole += is_wrapped(last, *line, width) ? std::string(width - last.size(), ' ') : "\n";
    whole += *line;
    last = *line;
  }
  return whole;
}

class NcclLog {
 public:
  explicit NcclLog(Collector& collector) : collector_{collector} {
    for (const std::string& command : collector.shell_settings()) environment_.read(command);
  }

  void read(std::string_view line) {
    environment_.read(line);
    line = trim(line.substr(line.starts_with('#') ? 1 : 0));
    std::vector<std::string_view> words = words_of(line);
    if (contains(line, "NCCL INFO") || contains(line, "NCCL WARN")) {
      if (warning_.empty() && contains(line, "NCCL WARN") && known_error_in(line)) {
        warning_ = printable(line.substr(0, 300));
      }
      // NCCL's own messages break a row after its first columns.
      if (starts_nccl_row(words)) broken_row_ = leading_columns(words);
      return;
    }
    if (!broken_row_.empty() && words.size() >= 4 && parse_number(words[0]) &&
        !starts_nccl_row(words)) {
      words.insert(words.begin(), broken_row_.begin(), broken_row_.end());
      broken_row_.clear();
    }
    if (std::optional<NcclRow> row = nccl_row_in(words)) {
      awaits_figures_ = false;
      add_row(std::move(*row));
    } else if (std::optional<NcclRank> rank = nccl_rank_in(line)) {
      if (!run_.rows.empty() || (words[1] == "0" && !run_.ranks.empty())) end_run();
      run_.is_rccl = run_.is_rccl || contains(rank->device.name, "AMD") ||
                     contains(rank->device.name, "Radeon");
      run_.ranks.push_back(std::move(*rank));
      if (run_.ranks.size() > 1'000'000) {
        throw UsageError{"it has more than the limit of a million ranks"};
      }
    } else if (reports_test_failure(line) || reports_crash(line)) {
      awaits_figures_ = false;
      add_failure(line);
    } else {
      read_remark(line);
    }
  }

  void finish() {
    end_run();
    collect_runs_without_rows();
    if (awaits_figures_) {
      collector_.add_gap(
          {.id = "incomplete", .seen = "the log's last test stops before its first figure"});
    }
  }

 private:
  /// A run with no row waits for the next, whose table may show that the two ran at once.
  void end_run() {
    if (run_.is_empty()) return;
    if (run_.rows.empty()) environment_.apply_to(run_.setup);
    if (run_.rows.empty() && run_.failure.empty() && !run_.is_finished) {
      without_rows_.push_back(std::exchange(run_, {}));
      return;
    }
    if (run_.is_interleaved) without_rows_.clear();
    collect_runs_without_rows();
    collect_nccl_run(std::exchange(run_, {}), collector_);
  }

  void collect_runs_without_rows() {
    for (const NcclRun& run : std::exchange(without_rows_, {})) collect_nccl_run(run, collector_);
  }

  /// The message may be glued to the last of them.
  static std::vector<std::string_view> leading_columns(Words words) {
    std::vector<std::string_view> columns;
    for (const std::string_view word : words.first(std::min<std::size_t>(words.size(), 5))) {
      if (!contains(word, ":")) {
        columns.push_back(word);
        continue;
      }
      for (const std::string_view column : {"-1", "0", "sum", "none"}) {
        if (word.starts_with(column)) columns.push_back(column);
      }
      break;
    }
    return columns;
  }

  void add_failure(std::string_view line) {
    // A test that fails as it starts may print nothing else.
    if (run_.is_finished && reports_test_failure(line)) end_run();
    if (run_.is_finished || !run_.failure.empty()) return;
    // The test's own line says little more than that NCCL failed.
    run_.failure = warning_.empty() ? printable(line.substr(0, 200)) : std::exchange(warning_, {});
    const std::string_view host = cut_at(line, ": Test ").first;
    if (host != line && words_of(host).size() == 1) run_.failed_host = host;
    if (run_.program.empty() && run_.rows.empty()) run_.program = nccl_program_in(line);
  }

  /// nccl-tests that was built without MPI runs once for each task, and all print the same sizes.
  bool add_row_of_other_copy(const NcclRow& row) {
    if (without_rows_.empty() || row.bytes == 0) return false;
    const auto same = std::ranges::find_if(run_.rows, [&](const NcclRow& it) {
      return it.bytes == row.bytes && it.type == row.type && it.reduction == row.reduction;
    });
    if (same == run_.rows.end()) return false;
    run_.is_interleaved = true;
    if (!same->is_wrong && (row.is_wrong || row.time > same->time)) *same = row;
    return true;
  }

  void add_row(NcclRow row) {
    if (add_row_of_other_copy(row)) return;
    // Sizes only grow within a table. Several types or reductions make several tables in one run.
    if (!run_.rows.empty() && (run_.is_finished || row.bytes < run_.rows.back().bytes)) {
      NcclRun next{.is_rccl = run_.is_rccl};
      if (!run_.is_finished) next = {run_.is_rccl, run_.program, run_.ranks, run_.setup};
      run_.is_finished = true;
      end_run();
      run_ = std::move(next);
    }
    if (!mentioned_.empty() && run_.rows.empty()) name_run();
    environment_.apply_to(run_.setup);
    run_.rows.push_back(std::move(row));
    if (run_.rows.size() > 100'000) {
      throw UsageError{"it has more than the limit of 100000 rows in a table"};
    }
  }

  /// A script that lists several programs above their output names none of them.
  void name_run() {
    if (run_.program.empty() && mentioned_.size() == 1) run_.program = *mentioned_.begin();
    mentioned_.clear();
  }

  void read_remark(std::string_view line) {
    const bool announces = line.starts_with("Collective test starting");
    if (announces || line.starts_with("nThread ")) {
      end_run();
      if (announces) run_ = {.is_rccl = run_.is_rccl, .program = nccl_program_in(line)};
      name_run();
    } else if (line.starts_with("Using devices")) {
      awaits_figures_ = true;
    } else if (line.starts_with("Out of bounds values")) {
      awaits_figures_ = false;
      warning_.clear();
      run_.has_wrong_values |= contains(line, "FAILED");
      run_.is_finished = true;
    } else if (!line.starts_with("Collective test concluded") && !nccl_program_in(line).empty()) {
      mentioned_.insert(nccl_program_in(line));
    }
    run_.is_rccl = run_.is_rccl || (run_.rows.empty() && contains(lower_case(line), "rccl"));
  }

  Collector& collector_;
  NcclRun run_;
  std::vector<NcclRun> without_rows_;
  NcclEnvironment environment_;
  std::set<std::string> mentioned_;  ///< Programs, since the last run began.
  std::string warning_;              ///< NCCL's first that names a cause.
  std::vector<std::string_view> broken_row_;
  bool awaits_figures_ = false;
};

}  // namespace

void read_nccl_tests_log(std::string_view text, Collector& collector) {
  NcclLog log{collector};
  const std::string whole = unwrapped(text);
  Lines lines{whole};
  while (const auto line = lines.next()) log.read(trim(*line));
  log.finish();
}

}  // namespace gpubench::imports
