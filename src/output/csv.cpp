#include "output/format.h"

namespace slotwise::output {

namespace {

bool looks_like_formula(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  return first != std::string_view::npos && std::string_view("=+-@\t\r\n").contains(text[first]);
}

void append_text(std::string& csv, std::string_view text) {
  const bool needs_quotes = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (needs_quotes) csv += '"';
  // Spreadsheets take what follows an apostrophe as text.
  if (looks_like_formula(text)) csv += '\'';
  for (const char letter : text) {
    if (letter == '"') csv += '"';
    csv += letter;
  }
  if (needs_quotes) csv += '"';
}

void append_row(std::string& csv, const Row& row) {
  const size_t start = csv.size();
  for (const Value& value : row) {
    if (&value != row.data()) csv += ',';
    if (const auto* text = std::get_if<std::string>(&value)) {
      append_text(csv, *text);
    } else {
      csv += to_text(value);
    }
  }
  // Readers skip an empty line.
  if (csv.size() == start) csv += "\"\"";
  csv += '\n';
}

}  // namespace

std::string to_csv(const Table& table) {
  std::string csv;
  if (!table.columns.empty()) append_row(csv, {table.columns.begin(), table.columns.end()});
  for (const Row& row : table.rows) append_row(csv, row);
  return csv;
}

}  // namespace slotwise::output
