#include "report/verdict/times.hpp"

#include <fmt/core.h>

#include <regex>

#include "core/timestamp.hpp"

namespace gpubench {

std::optional<Instant> instant_in(std::string_view text) {
  static const std::regex in_name{
      R"((?:^|\D)(20\d\d)([-/._]?)(0[1-9]|1[0-2])\2([0-3]\d))"
      R"((?:[-T _]?([01]\d|2[0-3])[-:.]?([0-5]\d)(?:[-:.]?([0-5]\d))?)?(?!\d))"};
  std::optional<std::int64_t> seconds = parse_timestamp(text);
  const std::string start{text.substr(0, 300)};
  if (std::smatch parts; !seconds && std::regex_search(start, parts, in_name)) {
    seconds = parse_timestamp(fmt::format("{} {:0>2}:{:0>2}:{:0>2}", parts.format("$1-$3-$4"),
                                          parts.str(5), parts.str(6), parts.str(7)));
  }
  return seconds ? std::optional{Instant{std::chrono::seconds{*seconds}}} : std::nullopt;
}

std::string date_text(Instant instant) {
  const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(instant)};
  return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()});
}

std::string instant_text(Instant instant) {
  const std::chrono::hh_mm_ss time{instant - std::chrono::floor<std::chrono::days>(instant)};
  return fmt::format("{}T{:02}:{:02}:{:02}Z", date_text(instant), time.hours().count(),
                     time.minutes().count(), time.seconds().count());
}

}  // namespace gpubench
