#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "base/zone.h"
#include "ingest/input_limits.h"
#include "ingest/scalars.h"

namespace slotwise::ingest {
namespace {

[[noreturn]] void refuse_as_no_time() {
  throw BadValue("is not a time such as 2026-03-02 10:00:07 UTC");
}
[[noreturn]] void refuse_as_out_of_range() {
  throw BadValue("is not a time in the years 2000 to 2099");
}

// The accepted years are few enough for a number's size to tell its unit.
Micros from_epoch(int64_t count) {
  for (const int64_t per_second : {1, 1000, 1'000'000}) {
    if (kAcceptedTimes.contains(count / per_second)) return count * (kMicrosPerSecond / per_second);
  }
  if (kAcceptedTimes.contains(count / 1'000'000'000)) return count / 1000;
  refuse_as_out_of_range();
}

Micros from_real(double count) {
  constexpr double kSpreadsheetDayOf1970 = 25569;
  const auto accepted = [](double seconds) {
    return seconds >= kAcceptedTimes.from && seconds < kAcceptedTimes.to;
  };
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    if (accepted(count / per_second)) return std::llround(count * (1e6 / per_second));
  }
  const double seconds = (count - kSpreadsheetDayOf1970) * kDay;
  if (!accepted(seconds)) refuse_as_out_of_range();
  return std::llround(seconds * 1000) * 1000;
}

std::optional<Micros> from_numeral(std::string_view text) {
  if (const auto count = parse_number<int64_t>(text)) return from_epoch(*count);
  refuse_rounded(text);
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  const auto count = parse_number<double>(pointed);
  if (!count) return std::nullopt;
  // A spreadsheet's count of days needs eight decimals to hold milliseconds, and five for seconds.
  const size_t decimals = pointed.size() - 1 - std::min(pointed.find('.'), pointed.size() - 1);
  if (*count > 1e6 || decimals >= 8) return from_real(*count);
  if (decimals < 5 && *count * 32 != std::floor(*count * 32)) {
    throw BadValue("is a spreadsheet's day number, rounded too far to tell the second");
  }
  return floor_to(from_real(*count) + kMicrosPerSecond / 2, kMicrosPerSecond);
}

// Not CST, IST or BST, each of which names several zones.
std::optional<std::string_view> offset_of_zone(std::string_view abbreviation) {
  constexpr std::pair<std::string_view, std::string_view> kOffsets[] = {
      {"pst", "-08"}, {"pdt", "-07"},  {"mst", "-07"},  {"mdt", "-06"}, {"est", "-05"},
      {"edt", "-04"}, {"cet", "+01"},  {"cest", "+02"}, {"eet", "+02"}, {"eest", "+03"},
      {"jst", "+09"}, {"aest", "+10"}, {"aedt", "+11"}};
  for (const auto& [name, offset] : kOffsets) {
    if (name == abbreviation) return offset;
  }
  return std::nullopt;
}

// Rewrites a time as people and spreadsheets spell it into the form that parse_time reads.
class LooseTime {
 public:
  explicit LooseTime(std::string_view text) : text_(to_lower(text.substr(0, text.find('(')))) {
    for (const std::string_view space : {"\u00a0", "\u202f"}) {
      for (size_t at = text_.find(space); at != std::string::npos; at = text_.find(space)) {
        text_.replace(at, space.size(), " ");
      }
    }
    numbers_.reserve(3);
    for (rest_ = text_; !rest_.empty();) take_part();
  }

  std::string iso(Spelling& spelling) {
    if (numbers_.size() == 1 && numbers_[0].size() == 8) {
      numbers_ = {numbers_[0].substr(0, 4), numbers_[0].substr(4, 2), numbers_[0].substr(6)};
    }
    if (numbers_.empty() && !clock_.empty()) {
      throw BadValue(
          "has lost its date, as happens when a spreadsheet saves a time. Import the file as "
          "BigQuery wrote it");
    }
    if (numbers_.size() != (month_ == 0 ? 3U : 2U)) refuse_as_no_time();
    std::string text = date(spelling);
    if (clock_.empty()) return text;
    const std::string_view minutes = clock_.substr(clock_.find(':'));
    return fmt::format(FMT_COMPILE("{} {}{}{}"), text, hour(), minutes, offset_);
  }

 private:
  static int value(std::string_view digits) { return parse_number<int>(digits).value_or(-1); }

  static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

  template <typename Belongs>
  std::string_view take(Belongs belongs) {
    const std::string_view run(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(run.size());
    return run;
  }
  template <char... kMarks>
  std::string_view take_digits_and() {
    return take([](char letter) { return is_digit(letter) || ((letter == kMarks) || ...); });
  }

  void take_part() {
    const size_t digits = std::ranges::find_if_not(rest_, is_digit) - rest_.begin();
    if (digits > 0 && rest_.substr(digits).starts_with(':') && clock_.empty()) {
      clock_ = take_digits_and<':', '.', ','>();
    } else if (digits > 0) {
      numbers_.push_back(take(is_digit));
      if (numbers_.size() == 1) dotted_ = rest_.starts_with('.');
    } else if (!clock_.empty() && offset_.empty() && (rest_[0] == '+' || rest_[0] == '-')) {
      offset_ = take_digits_and<'+', '-', ':'>();
    } else if (rest_[0] >= 'a' && rest_[0] <= 'z') {
      take_word(take([](char letter) { return letter >= 'a' && letter <= 'z'; }));
    } else if (std::string_view(" ,./-").contains(rest_[0])) {
      rest_.remove_prefix(1);
    } else {
      refuse_as_no_time();
    }
  }

  void take_word(std::string_view word) {
    constexpr std::array<std::string_view, 12> kMonths{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    constexpr std::array<std::string_view, 16> kIdleWords{
        "utc",    "gmt",    "z",       "t",         "at",       "st",     "nd",       "rd",
        "monday", "sunday", "tuesday", "wednesday", "thursday", "friday", "saturday", "th"};
    const auto is_word = [&](std::string_view full) {
      return word == full || (word.size() >= 3 && full.starts_with(word));
    };
    if (const auto* month = std::ranges::find_if(kMonths, is_word); month != kMonths.end()) {
      month_ = static_cast<int>(month - kMonths.begin()) + 1;
    } else if (word == "am" || word == "pm") {
      half_day_ = word;
    } else if (const auto offset = offset_of_zone(word)) {
      offset_ = *offset;
    } else if (std::ranges::none_of(kIdleWords, is_word)) {
      if (clock_.empty()) refuse_as_no_time();
      throw BadValue("names a time zone that may mean several; write UTC or an offset like -07:00");
    }
  }

  int hour() const {
    const int written = value(clock_.substr(0, clock_.find(':')));
    if (half_day_.empty()) return written;
    if (written > 12) refuse_as_no_time();
    return written % 12 + (half_day_ == "pm" ? 12 : 0);
  }

  std::string date(Spelling& spelling) const {
    const bool year_first = numbers_.front().size() == 4;
    const std::string_view year = year_first ? numbers_.front() : numbers_.back();
    // BigQuery's views are no older, so in 26/03/02 the year must be elsewhere.
    if (year.size() == 2 && value(year) < 19) {
      throw BadValue("does not tell its year from its day. Save times as 2026-03-02 10:00:07");
    }
    int month = month_;
    int day = value(year_first ? numbers_.back() : numbers_.front());
    if (month == 0) {
      month = value(numbers_[1]);
      if (!year_first && !is_day_first(day, month, spelling)) std::swap(day, month);
    }
    return fmt::format(FMT_COMPILE("{}{}-{}-{}"), year.size() == 2 ? "20" : "", year, month, day);
  }

  bool is_day_first(int first, int second, Spelling& spelling) const {
    if (first > 12) return spelling.day_first = true;
    if (second > 12) {
      spelling.month_first = true;
      return false;
    }
    if (first == second) return true;
    // No locale writes the month first with dots.
    if (dotted_) return spelling.trusted_dots = true;
    spelling.trusted_date_order = true;
    if (spelling.day_first != spelling.month_first) return spelling.day_first;
    throw AmbiguousDate(
        "is ambiguous: nothing in the file tells its day from its month. Save times as 2026-03-02 "
        "10:00:07, or make a new file with `slotwise export-sql`");
  }

  std::string text_;
  std::string_view rest_;
  std::vector<std::string_view> numbers_;
  std::string_view clock_;
  std::string_view offset_;
  std::string_view half_day_;
  int month_ = 0;
  bool dotted_ = false;
};

[[gnu::always_inline]] inline std::optional<Micros> from_iso(std::string_view text,
                                                             Spelling& spelling) {
  const auto parsed = parse_time(text);
  if (!parsed) return std::nullopt;
  (parsed->has_seconds ? spelling.clock_with_seconds : spelling.clock_without_seconds) = true;
  return parsed->utc();
}

// 20260302T100007Z or 20260302100007
std::optional<Micros> from_compact_iso(std::string_view text, Spelling& spelling) {
  const bool is_bare = text.size() == 14 && text.starts_with("20");
  if (!is_bare && (text.size() < 15 || text[8] != 'T')) return std::nullopt;
  const std::string_view clock = text.substr(is_bare ? 8 : 9);
  return from_iso(
      fmt::format("{}-{}-{} {}:{}:{}", text.substr(0, 4), text.substr(4, 2), text.substr(6, 2),
                  clock.substr(0, 2), clock.substr(2, 2), clock.substr(4)),
      spelling);
}

// 2026-03-02 10:00:07 Europe/Paris
std::optional<Micros> from_named_zone(std::string_view text, Spelling& spelling) {
  const size_t space = text.rfind(' ');
  const std::string_view name = text.substr(space + 1);
  if (space == std::string_view::npos || !name.contains('/')) return std::nullopt;
  const auto written = from_iso(text.substr(0, space), spelling);
  if (!written) return std::nullopt;
  const Second wall_clock = to_second(*written);
  try {
    const Zone zone(name);
    const Second time = zone.from_wall_clock(wall_clock);
    if (zone.wall_clock(time + kHour) == wall_clock) {
      throw BadValue("is in the hour that its zone repeats; write UTC or an offset");
    }
    return *written + to_micros(time - wall_clock);
  } catch (const UsageError&) {
    throw BadValue("names a time zone that is not known");
  }
}

Micros from_any_spelling(std::string_view text, Spelling& spelling) {
  auto time = from_compact_iso(text, spelling);
  if (!time) time = from_numeral(text);
  if (!time) time = from_named_zone(text, spelling);
  if (!time) time = from_iso(LooseTime(text).iso(spelling), spelling);
  if (!time) refuse_as_no_time();
  return *time;
}

Micros from_text(std::string_view text, Spelling& spelling, KnownHours* hours) {
  constexpr size_t kLongestTime = 100;
  if (text.size() > kLongestTime) refuse_as_no_time();
  if (auto usual = from_iso(text, spelling)) return *usual;
  const auto read = [&](std::string_view odd) { return from_any_spelling(odd, spelling); };
  return hours != nullptr ? hours->time(text, read) : read(text);
}

}  // namespace

Micros to_time(const Cell& cell, Spelling& spelling, KnownHours* hours) {
  if (cell.kind == Cell::Kind::integer) return from_epoch(cell.integer);
  if (cell.kind == Cell::Kind::real) return from_real(cell.real);
  if (cell.kind != Cell::Kind::time && cell.kind != Cell::Kind::text) refuse_as_no_time();
  const Micros time =
      cell.kind == Cell::Kind::time ? cell.integer : from_text(trim(cell.text), spelling, hours);
  if (!kAcceptedTimes.contains(time / kMicrosPerSecond)) refuse_as_out_of_range();
  return time;
}

}  // namespace slotwise::ingest
