#include "cli/supervision/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/console.hpp"
#include "core/case_names.hpp"
#include "core/names.hpp"
#include "os/files.hpp"

namespace gpubench {

Progress::Progress(const std::vector<Stage>& stages, std::optional<double> budget_seconds,
                   std::string run_label)
    : on_terminal_{os::terminal_columns().has_value()},
      budget_seconds_{budget_seconds},
      run_label_{std::move(run_label)} {
  if (!on_terminal_ && !run_label_.empty()) print_note(run_label_);
  expect(stages);
}

void Progress::expect(const std::vector<Stage>& stages) {
  for (const Stage& stage : stages) {
    for (const Job& job : stage) {
      for (const std::size_t place : job.at_once) tallies_[place].sharers = stage.size();
      for (const std::size_t place : job.cases()) ++tallies_[place].rounds_left;
      total_ += job.cases().size();
    }
  }
}

Progress::~Progress() { clear_bar(); }

void Progress::clear_bar() const {
  if (on_terminal_) os::print(os::Stream::error, "\r\033[K");
}

/// A case takes as long as in its last round, or else as long as the average so far.
double Progress::seconds_left() const {
  const double elapsed = stopwatch_.seconds();
  const double average = elapsed / static_cast<double>(done_);
  double left = 0;
  for (const auto& [place, tally] : tallies_) {
    left +=
        tally.rounds_left * tally.seconds.value_or(average) / static_cast<double>(tally.sharers);
  }
  return std::max(std::min(left, budget_seconds_.value_or(left + elapsed) - elapsed), 1.0);
}

void Progress::start(const Job& job, const Result& result) {
  const std::scoped_lock lock{mutex_};
  const std::size_t percent = 100 * done_ / total_;
  if (!on_terminal_) {
    const std::string now =
        fmt::format("{} round {}: {}", job.device, job.round + 1, suite_of(result.benchmark));
    if (run_label_.empty() && std::exchange(last_logged_[job.device], now) != now) {
      print_note(fmt::format("[{:3}%] {}", percent, now));
    }
    return;
  }
  draw_bar(static_cast<double>(done_) / static_cast<double>(total_),
           fmt::format("{} {} round {}: {}",
                       done_ < 3 ? "" : "about " + format_duration(seconds_left()) + " left,",
                       result.device, job.round + 1, describe(result)));
}

void Progress::update(std::size_t place, const Result& so_far) {
  const std::scoped_lock lock{mutex_};
  live_.update(place, so_far);
  if (on_terminal_) {
    draw_bar(live_.share_done(), live_.text());
  } else if (run_label_.empty() && stopwatch_.seconds() >= next_log_seconds_) {
    print_note(
        fmt::format("[{:3.0f}%] {}: {}", 100 * live_.share_done(), so_far.benchmark, live_.text()));
    const double duration = so_far.params.number(param::seconds).value_or(0);
    next_log_seconds_ = stopwatch_.seconds() + std::min(duration / 10, 60.0);
  }
}

void Progress::draw_bar(double share, const std::string& text) const {
  constexpr std::size_t bar_width = 20;
  const std::string line =
      fmt::format("{}[{:.<{}}] {:3}% {}", run_label_.empty() ? "" : run_label_ + " ",
                  std::string(static_cast<std::size_t>(bar_width * share), '#'), bar_width,
                  static_cast<int>(100 * share), text);
  os::print(os::Stream::error,
            "\r" + line.substr(0, os::terminal_columns().value_or(80) - 1) + "\033[K");
}

void Progress::finish(std::size_t place, std::optional<double> seconds) {
  const std::scoped_lock lock{mutex_};
  Tally& tally = tallies_.at(place);
  live_.remove(place);
  --tally.rounds_left;
  tally.seconds = seconds.value_or(0);
  ++done_;
}

void Progress::announce(const std::string& line) {
  const std::scoped_lock lock{mutex_};
  if (!announced_.insert(line).second) return;
  clear_bar();
  print_warning(line);
}

}  // namespace gpubench
