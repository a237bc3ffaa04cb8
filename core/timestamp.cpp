#include "core/timestamp.hpp"

#include <fmt/chrono.h>

#include <fmt/format.h>
#include <chrono>
#include <regex>

#include "core/text.hpp"

namespace gpubench {

std::optional<std::int64_t> parse_timestamp(std::string_view text) {
  using namespace std::chrono;
  static const std::regex form{
      R"((\d{4})[-/](\d\d?)[-/](\d\d?))"
      R"((?:[T ] *([01]?\d|2[0-3]):([0-5]?\d)(?::([0-5]?\d|60)(?:\.\d{0,12})?)?)"
      R"((?: ?Z| ?([-+]\d\d)(?::?([0-5]\d))?)?)?)"};
  const std::string time{trim(text)};
  std::smatch parts;
  if (time.size() > 64 || !std::regex_match(time, parts, form)) return std::nullopt;
  const auto part = [&](int index) { return parts[index].matched ? std::stoi(parts[index]) : 0; };
  const year_month_day date = year{part(1)} / part(2) / part(3);
  if (!date.ok() || part(1) < 1970) return std::nullopt;
  const minutes offset =
      hours{part(7)} + minutes{parts.str(7).starts_with('-') ? -part(8) : part(8)};
  const sys_seconds moment =
      sys_days{date} + hours{part(4)} + minutes{part(5)} + seconds{part(6)} - offset;
  return moment.time_since_epoch().count();
}

std::string utc_text(std::int64_t seconds, const std::string& format) {
  return fmt::format(fmt::runtime("{:" + format + "}"), fmt::gmtime(std::time_t{seconds}));
}

std::string utc_timestamp(std::string_view text) {
  const std::optional<std::int64_t> seconds = parse_timestamp(text);
  return seconds ? utc_text(*seconds, "%FT%TZ") : "";
}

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
