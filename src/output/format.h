#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/answer.h"

namespace slotwise::output {

enum class Format : uint8_t { table, csv, json, markdown };

std::optional<Format> parse_format(std::string_view name);

struct Rendered {
  std::string result;  // for stdout
  std::string notes;   // for stderr; empty when the result holds them
};

// A table is fitted to `screen_width` characters, unless that is 0.
Rendered render(const Answer& answer, Format format, size_t screen_width = 0);

std::string to_json(const Answer& answer);
std::string to_json_object(const std::vector<Section>& members);
std::string to_csv(const Table& table);
std::string to_terminal(const Answer& answer, size_t screen_width);
std::string to_markdown(const Answer& answer);

std::string markdown_text(std::string_view text);  // with its markup escaped
// Spells out the characters that a terminal would act on, line breaks included: \x1b, \u202e.
std::string printable(std::string_view text);
// The same for a message of several lines.
std::string printable_lines(std::string_view text);

}  // namespace slotwise::output
