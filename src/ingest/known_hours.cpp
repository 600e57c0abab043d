#include "ingest/known_hours.h"

#include <array>

#include "ingest/cell.h"

namespace slotwise::ingest {
namespace {

constexpr size_t kMostHours = 100'000;

// The :05:07.25 of 10:05:07.25, at the start of the text. Empty unless it has seconds.
std::string_view leading_minutes(std::string_view text) {
  const auto after_digits = [&](size_t at) {
    while (at < text.size() && text[at] >= '0' && text[at] <= '9') ++at;
    return at;
  };
  if (after_digits(1) != 3 || !text.substr(3).starts_with(':') || after_digits(4) != 6) return {};
  const bool has_fraction = after_digits(7) > 7 && (text[6] == '.' || text[6] == ',');
  return text.substr(0, has_fraction ? after_digits(7) : 6);
}

std::optional<Micros> length_of(std::string_view minutes) {
  constexpr std::string_view kFirstHour = "1970-01-01 00";
  std::array<char, 32> text{};
  const size_t size = kFirstHour.copy(text.data(), text.size());
  if (minutes.empty() || size + minutes.size() > text.size()) return std::nullopt;
  minutes.copy(text.data() + size, minutes.size());
  return parse_time({text.data(), size + minutes.size()}).transform(&ParsedTime::utc);
}

std::optional<Micros> start_if_even(const std::string& before, const std::string& after,
                                    const KnownHours::Read& read) {
  try {
    const Micros start = read(before + ":00:00" + after);
    if (read(before + ":59:59.999999" + after) == start + to_micros(kHour) - 1) return start;
  } catch (const BadValue&) {  // NOLINT(bugprone-empty-catch): each time is then read by itself
  }
  return std::nullopt;
}

}  // namespace

Micros KnownHours::time(std::string_view text, const Read& read) {
  const std::string_view before = text.substr(0, text.find(':'));
  const std::string_view minutes = leading_minutes(text.substr(before.size()));
  const std::string_view after = text.substr(before.size() + minutes.size());
  const auto into_hour = length_of(minutes);
  if (!into_hour) return read(text);
  key_.assign(before).append(1, ':').append(after);
  if (const auto known = starts_.find(key_); known != starts_.end()) {
    return known->second ? *known->second + *into_hour : read(text);
  }
  const Micros first = read(text);
  if (starts_.size() == kMostHours) starts_.clear();
  starts_.emplace(key_, start_if_even(std::string(before), std::string(after), read));
  return first;
}

}  // namespace slotwise::ingest
