#include "base/time.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <chrono>

namespace slotwise {
namespace {

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  bool failed() const { return failed_; }
  bool at_digit() const { return !done() && rest_.front() >= '0' && rest_.front() <= '9'; }

  bool accept(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void expect(std::string_view word) { failed_ |= !accept(word); }

  int number(int min_digits, int max_digits, int largest) {
    int value = 0;
    int digits = 0;

#pragma GCC unroll 4
    for (; digits < max_digits; ++digits) {
      if (!at_digit()) break;
      value = value * 10 + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    failed_ |= digits < min_digits || value > largest;
    return value;
  }

 private:
  std::string_view rest_;
  bool failed_ = false;
};

Micros scan_minutes(Scanner& scanner) {
  const Second hours = scanner.number(1, 2, 23) * kHour;
  scanner.expect(":");
  return to_micros(hours + scanner.number(2, 2, 59) * kMinute);
}

Micros scan_seconds(Scanner& scanner) {
  Micros micros = to_micros(scanner.number(2, 2, 59));
  if (!scanner.accept(".") && !scanner.accept(",")) return micros;
#pragma GCC unroll 6
  for (const Micros unit : {100'000, 10'000, 1000, 100, 10, 1}) {
    if (!scanner.at_digit()) return micros;
    micros += unit * scanner.number(1, 1, 9);
  }
  while (scanner.at_digit()) scanner.number(1, 1, 9);
  return micros;
}

std::optional<Second> scan_offset(Scanner& scanner) {
  scanner.accept(" ");
  const bool named_utc = scanner.accept("UTC") || scanner.accept("Z") || scanner.accept("z");
  const bool behind = scanner.accept("-");
  if (!behind && !scanner.accept("+")) return named_utc ? std::optional<Second>(0) : std::nullopt;
  Second offset = scanner.number(1, 2, 14) * kHour;
  if (scanner.accept(":") || scanner.at_digit()) offset += scanner.number(2, 2, 59) * kMinute;
  return behind ? -offset : offset;
}

}  // namespace

[[gnu::flatten]] std::optional<ParsedTime> parse_time(std::string_view text) {
  Scanner scanner(text);
  const std::chrono::year year(scanner.number(4, 4, 9998));
  scanner.expect("-");
  const std::chrono::month month(scanner.number(1, 2, 12));
  scanner.expect("-");
  const std::chrono::year_month_day date(year, month, std::chrono::day(scanner.number(1, 2, 31)));
  std::optional<ParsedTime> parsed;
  if (scanner.failed() || !date.ok()) return parsed;

  // Filled in place: copying it just after it is written stalls the processor.
  parsed.emplace(to_micros(std::chrono::sys_days(date).time_since_epoch().count() * kDay));
  if (scanner.accept("T") || scanner.accept("t") || scanner.accept(" ")) {
    parsed->wall_clock += scan_minutes(scanner);
    parsed->has_seconds = scanner.accept(":");
    if (parsed->has_seconds) parsed->wall_clock += scan_seconds(scanner);
    if (auto offset = scan_offset(scanner)) parsed->utc_offset.emplace(*offset);
  }
  if (scanner.failed() || !scanner.done()) parsed.reset();
  return parsed;
}

std::optional<Second> parse_duration(std::string_view text) {
  int32_t count = 0;
  const char* end = text.data() + text.size();
  const auto [unit, failure] = std::from_chars(text.data(), end, count);
  if (failure != std::errc() || count < 0 || end - unit != 1) return std::nullopt;
  constexpr std::array<Second, 5> kUnitSeconds{1, kMinute, kHour, kDay, 7 * kDay};
  const size_t place = std::string_view("smhdw").find(*unit);
  if (place == std::string_view::npos) return std::nullopt;
  const Second length = count * kUnitSeconds.at(place);
  return length <= kForever ? std::optional(length) : std::nullopt;
}

std::string format_day(Second time) {
  const std::chrono::year_month_day date(
      std::chrono::sys_days(std::chrono::days(floor_to(time, kDay) / kDay)));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string format_time(Micros time) {
  const Second second = to_second(time);
  const Second clock = second - floor_to(second, kDay);
  std::string text = fmt::format("{}T{:02}:{:02}:{:02}", format_day(second), clock / kHour,
                                 clock / kMinute % 60, clock % kMinute);
  if (const Micros fraction = time - to_micros(second)) {
    text += fraction % 1000 == 0 ? fmt::format(".{:03}", fraction / 1000)
                                 : fmt::format(".{:06}", fraction);
  }
  return text + 'Z';
}

Micros system_now() {
  return std::chrono::duration_cast<std::chrono::microseconds>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace slotwise
