#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slotwise {

std::string to_lower(std::string_view text);  // ASCII only
std::string to_upper(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

template <typename Texts>
std::string join(const Texts& texts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& text : texts) {
    joined.append(before).append(text);
    before = separator;
  }
  return joined;
}

// The whole text must be the number.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, value);
  if (failure != std::errc() || stop != end) return std::nullopt;
  return value;
}

void append_json_string(std::string& json, std::string_view text);  // with its quotes
std::string json_string(std::string_view text);
std::string read_file(const std::string& path);                      // throws Error
void write_file(const std::string& path, std::string_view content);  // likewise

// For sentences: 12,345 and 3.14; 1,234.50; 45 s and 3 h 30 min; 1.2 GiB; "1 job" and "2 jobs".
std::string readable_number(double value);
std::string readable_money(double amount);
std::string readable_duration(double seconds);
std::string readable_bytes(double bytes);
std::string counted(int64_t count, std::string_view noun);
// "a, b, c and 4 more"
std::string name_some(const std::vector<std::string>& names, size_t most = 5);

}  // namespace slotwise
