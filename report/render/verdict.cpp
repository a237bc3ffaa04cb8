#include "report/render/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace gpubench {

std::string label_of(Outcome outcome) {
  constexpr std::array labels{"PASS", "INCONCLUSIVE", "FAIL"};
  return labels.at(static_cast<std::size_t>(outcome));
}

doc::Tone tone_of(Outcome outcome) {
  constexpr std::array tones{doc::Tone::good, doc::Tone::warning, doc::Tone::bad};
  return tones.at(static_cast<std::size_t>(outcome));
}

std::string line_of(const Problem& problem, std::size_t cards) {
  if (problem.devices.empty()) return problem.text();
  const bool is_all = problem.devices.size() == cards && cards > 2;
  return fmt::format("{}: {}",
                     is_all ? fmt::format("All {} cards", cards) : some_of(problem.devices, 8),
                     problem.text());
}

std::vector<Problem> gaps_in_sentences(const Verdict& verdict) {
  std::vector<Problem> gaps = verdict.gaps;
  for (Problem& gap : gaps) gap.seen = as_sentence(gap.seen);
  return gaps;
}

std::string sensitivity_text(const Verdict& verdict) {
  if (verdict.outcome() != Outcome::pass || !verdict.smallest_loss) return "";
  return fmt::format("The smallest loss that could have been seen is {:.0f}%.",
                     std::clamp(100 * *verdict.smallest_loss, 1.0, 1e4));
}

json::Json problems_json(const std::vector<Problem>& problems, const std::string& host) {
  json::Json list = json::Json::array();
  for (const Problem& problem : problems) {
    json::MemberWriter member;
    member("id", problem.id, json::Presence::always_written);
    member("host", problem.host.empty() ? host : problem.host, json::Presence::always_written);
    member("device", problem.device());
    member("text", problem.text(), json::Presence::always_written);
    member("next_step", problem.next_step, json::Presence::always_written);
    member("devices", problem.devices, json::Presence::always_written);
    member("seen", problem.seen, json::Presence::always_written);
    member("cause", problem.cause);
    member("symptoms", problem.symptoms);
    list.push_back(std::move(member.object));
  }
  return list;
}

json::Json verdict_json(const Verdict& verdict, const std::string& host) {
  json::Json keys{{"verdict", name_of(verdict.outcome())},
                  {"problems", problems_json(verdict.problems, host)},
                  {"gaps", problems_json(verdict.gaps, host)}};
  if (verdict.smallest_loss) keys["smallest_loss"] = *verdict.smallest_loss;
  return keys;
}

}  // namespace gpubench
