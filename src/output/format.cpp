#include "output/format.h"

#include <fmt/format.h>

#include <vector>

#include "base/text.h"

namespace slotwise::output {

namespace {

struct Control {
  unsigned code;
  size_t bytes;
};

// The control character that `text` starts with: C0, DEL, C1, or one that reverses the writing.
std::optional<Control> leading_control(std::string_view text) {
  const auto byte = [&](size_t place) -> unsigned {
    return place < text.size() ? static_cast<unsigned char>(text[place]) : 0;
  };
  if (byte(0) < 0x20 || byte(0) == 0x7f) return Control{byte(0), 1};
  if (byte(0) == 0xc2 && byte(1) >= 0x80 && byte(1) < 0xa0) return Control{byte(1), 2};
  if (byte(0) != 0xe2) return std::nullopt;
  const unsigned code = 0x2000 | (byte(1) & 0x3f) << 6 | (byte(2) & 0x3f);
  const bool reverses = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return reverses && text.size() >= 3 ? std::optional(Control{code, 3}) : std::nullopt;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto control = leading_control(text);
    if (!control) {
      shown += text.front();
    } else if (control->code == '\n') {
      shown += "\\n";
    } else if (control->bytes == 1) {
      shown += fmt::format("\\x{:02x}", control->code);
    } else {
      shown += fmt::format("\\u{:04x}", control->code);
    }
    text.remove_prefix(control ? control->bytes : 1);
  }
  return shown;
}

std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  return join(lines, "\n");
}

std::optional<Format> parse_format(std::string_view name) {
  if (name == "table") return Format::table;
  if (name == "csv") return Format::csv;
  if (name == "json") return Format::json;
  if (name == "markdown") return Format::markdown;
  return std::nullopt;
}

Rendered render(const Answer& answer, Format format, size_t screen_width) {
  if (answer.text.empty() && format == Format::json) return {to_json(answer)};
  std::string notes;
  for (const std::string& note : answer.notes) notes += "note: " + printable_lines(note) + "\n";
  if (!answer.text.empty()) return {answer.text, notes};
  if (format == Format::csv) return {to_csv(answer.table), notes};
  return {format == Format::table ? to_terminal(answer, screen_width) : to_markdown(answer), notes};
}

}  // namespace slotwise::output
