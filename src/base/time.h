#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace slotwise {

using Second = int64_t;  // whole seconds since 1970 UTC, or a length in seconds
using Micros = int64_t;  // microseconds since 1970 UTC

constexpr Second kMinute = 60;
constexpr Second kQuarterHour = 900;
constexpr Second kHour = 3600;
constexpr Second kDay = 86400;
constexpr Micros kMicrosPerSecond = 1'000'000;
// Later than any accepted time, yet safe to turn into microseconds.
constexpr Second kForever = 253'402'214'400;

constexpr int64_t floor_to(int64_t value, int64_t step) {
  const int64_t rest = value % step;
  return value - rest - (rest < 0 ? step : 0);
}
constexpr int64_t ceil_to(int64_t value, int64_t step) { return floor_to(value + step - 1, step); }
constexpr Second to_second(Micros time) {
  return time / kMicrosPerSecond - (time % kMicrosPerSecond < 0 ? 1 : 0);
}
constexpr Micros to_micros(Second time) { return time * kMicrosPerSecond; }

// The seconds from `from` up to, but not including, `to`.
struct Window {
  Second from = 0;
  Second to = 0;

  constexpr Second seconds() const { return std::max<Second>(0, to - from); }
  constexpr bool empty() const { return to <= from; }
  constexpr bool contains(Second time) const { return from <= time && time < to; }
  constexpr Window clip(Window other) const {
    return {std::max(from, other.from), std::min(to, other.to)};
  }
  // The whole multiples of `step` inside, and around, this window.
  constexpr Window inner(Second step) const { return {ceil_to(from, step), floor_to(to, step)}; }
  constexpr Window outer(Second step) const { return {floor_to(from, step), ceil_to(to, step)}; }
  constexpr auto operator<=>(const Window&) const = default;
};

constexpr Window kAllTime{0, kForever};

struct ParsedTime {
  Micros wall_clock;                 // the date and time as written, read as if in UTC
  std::optional<Second> utc_offset;  // set when the text names one
  bool has_seconds = false;

  // Text without an offset is taken as UTC.
  Micros utc() const { return wall_clock - to_micros(utc_offset.value_or(0)); }
};

// Reads YYYY-MM-DD, optionally with HH:MM[:SS[.fraction]] after "T" or a space, and then
// optionally "Z", "UTC" or an offset such as -07, +0530 or +05:30. The point may be a comma.
std::optional<ParsedTime> parse_time(std::string_view text);

// Reads 90s, 15m, 12h, 7d or 2w.
std::optional<Second> parse_duration(std::string_view text);

std::string format_time(Micros time);  // RFC 3339 in UTC, with a fraction only if there is one
std::string format_day(Second time);   // the UTC date
Micros system_now();

}  // namespace slotwise
