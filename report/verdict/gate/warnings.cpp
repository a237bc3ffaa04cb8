#include "report/verdict/gate/warnings.hpp"

#include <fmt/core.h>

#include <set>

#include "core/text.hpp"
#include "report/verdict/gate/symptoms.hpp"

namespace gpubench::gate {
namespace {

/// Some of a verdict's cases, to be named together.
class CaseList {
 public:
  void add(const Result& result) {
    if (count_++ == 0) first_ = &result;
    benchmarks_.insert(result.benchmark);
  }
  bool empty() const { return count_ == 0; }
  const Result& first() const { return *first_; }

  /// One case in full, and more by their benchmarks.
  std::string text(std::size_t most_names = 8) const {
    if (count_ == 1) return describe(*first_) + " on " + first_->device;
    const std::vector<std::string> names{benchmarks_.begin(), benchmarks_.end()};
    return counted(count_, "case") + " of " +
           (names.size() > most_names ? counted(names.size(), "benchmark") : join(names, ", "));
  }

 private:
  std::size_t count_ = 0;
  const Result* first_ = nullptr;
  std::set<std::string> benchmarks_;
};

}  // namespace

void note_changed_bits(Review& verdict) {
  CaseList changed;
  for (const JudgedCase& judged : verdict.cases) {
    if (judged.bits_changed) changed.add(judged.subject);
  }
  if (changed.empty()) return;
  verdict.add_note(
      fmt::format("The results of {} changed in their last bits. They are within the error bound, "
                  "but a training run will not repeat bit for bit.",
                  changed.text()));
}

std::vector<std::string> warnings_of(const Review& verdict) {
  CaseList wrong;
  CaseList failed;
  CaseList timer;
  CaseList method;
  CaseList no_error;
  for (const JudgedCase& judged : verdict.cases) {
    const Result& now = judged.subject;
    if (judged.verdict == CaseVerdict::failed && !judged.waiver.empty()) {
      (now.status == Status::wrong ? wrong : failed).add(now);
    }
    if (judged.verdict != CaseVerdict::missing && !timer_fault_of(now).empty()) timer.add(now);
    if (judged.method_changed) method.add(now);
    if (judged.error_is_unknown) no_error.add(now);
  }
  std::vector<std::string> warnings;
  if (!wrong.empty()) warnings.push_back("A wrong answer was waived: " + wrong.text() + ".");
  if (!failed.empty()) warnings.push_back("A failure was waived: " + failed.text() + ".");
  if (!timer.empty()) {
    warnings.push_back(
        fmt::format("The event timer broke in {}: {}. The host's clock was used instead.",
                    timer.text(3), timer_fault_of(timer.first())));
  }
  if (!method.empty()) {
    warnings.push_back(
        fmt::format("The method changed for {}, whose speed is not judged. Record a new baseline.",
                    method.text(100)));
  }
  if (!no_error.empty()) {
    warnings.push_back(fmt::format(
        "The accuracy of {} cannot be judged: the run does not record its numerical error.",
        no_error.text()));
  }
  return warnings;
}

}  // namespace gpubench::gate
