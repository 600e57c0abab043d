#include "base/text.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <span>
#include <sstream>

#include "base/error.h"
#include "base/time.h"

namespace slotwise {

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string to_upper(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper) {
    if (letter >= 'a' && letter <= 'z') letter -= 'a' - 'A';
  }
  return upper;
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
  };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

void append_json_string(std::string& json, std::string_view text) {
  json += '"';
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
      continue;
    }
    if (letter == '"' || letter == '\\') json += '\\';
    json += letter;
  }
  json += '"';
}

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read {}: {}", path, std::strerror(errno));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void write_file(const std::string& path, std::string_view content) {
  if (!(std::ofstream(path) << content << std::flush))
    throw Error("cannot write {}: {}", path, std::strerror(errno));
}

std::string readable_number(double value) {
  if (std::abs(value) < 0.001) return value == 0 ? "0" : fmt::format("{:.1g}", value);
  if (std::abs(value) < 100) return fmt::format("{:.3g}", value);
  // From 2^63 on, a number has no whole type to be grouped as.
  if (!(std::abs(value) < 0x1p63)) return fmt::format("{:.3g}", value);
  return fmt::format("{}{}", value < 0 ? "-" : "",
                     fmt::group_digits(std::llround(std::abs(value))));
}

std::string readable_money(double amount) {
  const double cents = std::round(std::abs(amount) * 100);
  return fmt::format("{}{}.{:02.0f}", amount < 0 && cents > 0 ? "-" : "",
                     readable_number(std::floor(cents / 100)), std::fmod(cents, 100));
}

std::string readable_duration(double seconds) {
  // `parts` counts the smaller unit.
  const auto in_two_units = [](double parts, int64_t parts_in_whole, std::string_view whole,
                               std::string_view part) {
    const auto [wholes, rest] = std::lldiv(std::llround(parts), parts_in_whole);
    return fmt::format("{} {}{}", wholes, whole,
                       rest == 0 ? "" : fmt::format(" {} {}", rest, part));
  };
  if (seconds < 2 * kMinute) return readable_number(seconds) + " s";
  if (seconds < kHour) return in_two_units(seconds, 60, "min", "s");
  if (seconds < 2 * kDay) return in_two_units(seconds / kMinute, 60, "h", "min");
  return in_two_units(seconds / kHour, 24, "days", "h");
}

std::string readable_bytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  size_t unit = 0;
  for (; std::abs(bytes) >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{} {}", readable_number(bytes), kUnits.at(unit));
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", readable_number(static_cast<double>(count)), noun,
                     count == 1 ? "" : "s");
}

std::string name_some(const std::vector<std::string>& names, size_t most) {
  if (names.size() <= most) return join(names, ", ");
  return fmt::format("{} and {} more", join(std::span(names).first(most), ", "),
                     names.size() - most);
}

}  // namespace slotwise
