#include "ingest/python_repr.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "ingest/cell.h"

namespace slotwise::ingest {
namespace {

class Translator {
 public:
  explicit Translator(std::string_view repr) : rest_(repr) {}

  std::string json() && {
    while (!rest_.empty()) translate_token();
    return std::move(json_);
  }

 private:
  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Commas are dropped as they come and put back here, which supplies the missing ones.
  void start_value() {
    if (!json_.empty() && !std::string_view("[{:").contains(json_.back())) json_ += ',';
  }

  void translate_token() {
    const char next = rest_.front();
    if (next == '\'' || next == '"') return translate_string();
    const size_t length = rest_.find_first_of("[]{}():,='\" \t\r\n");
    if (length > 0) return translate_word(take(length));
    if (next == '[' || next == '{') start_value();
    if (std::string_view("[]{}:=").contains(next)) json_ += next;
    take(1);
  }

  void translate_string() {
    const char quote = take(1).front();
    start_value();
    json_ += '"';
    while (!rest_.empty()) {
      const char letter = take(1).front();
      if (letter == quote) {
        json_ += '"';
        return;
      }
      if (letter != '\\') {
        if (letter == '"') json_ += '\\';
        json_ += letter;
      } else if (const std::string_view escaped = take(1); escaped == "x") {
        json_ += "\\u00";
      } else {
        json_.append(escaped == "'" ? "" : "\\").append(escaped);
      }
    }
  }

  void translate_word(std::string_view word) {
    if (word == "...") {
      throw BadValue("was shortened with '...' by pandas; save the table with to_parquet instead");
    }
    if (rest_.starts_with('=')) {  // dtype=object, tz='UTC'
      take(rest_.find(')'));
    } else if (rest_.starts_with('(')) {  // array(…), Timestamp(…) and the like give their argument
      if (word.ends_with("datetime")) translate_datetime();
    } else {
      start_value();
      if (word == "None" || word == "nan" || word == "NaN" || word == "NaT" || word == "<NA>") {
        json_ += "null";
      } else if (word == "True" || word == "np.True_" || word == "False" || word == "np.False_") {
        json_ += word.contains('T') ? "true" : "false";
      } else {
        json_.append(word).append(word.ends_with('.') ? "0" : "");
      }
    }
  }

  // (2026, 3, 2, 10, 0, 7, tzinfo=<UTC>), where trailing zeros are left out.
  void translate_datetime() {
    const std::string_view arguments = take(rest_.find(')')).substr(1);
    if (arguments.contains("tzinfo") && !to_lower(arguments).contains("utc")) {
      throw BadValue("holds a time that is not in UTC");
    }
    std::array<int, 7> parts{};
    const auto written = split(arguments, ',');
    for (size_t i = 0; i < std::min(parts.size(), written.size()); ++i) {
      parts.at(i) = parse_number<int>(trim(written[i])).value_or(0);
    }
    const auto [year, month, day, hour, minute, second, micros] = parts;
    start_value();
    json_ += fmt::format("\"{}-{}-{} {}:{:02}:{:02}.{:06}\"", year, month, day, hour, minute,
                         second, micros);
  }

  std::string_view rest_;
  std::string json_;
};

}  // namespace

std::string python_repr_to_json(std::string_view repr) { return Translator(repr).json(); }

}  // namespace slotwise::ingest
