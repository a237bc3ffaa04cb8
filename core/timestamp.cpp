#include "core/timestamp.hpp"

#include <fmt/chrono.h>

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

}  // namespace gpubench
