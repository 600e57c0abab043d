#include <cctype>

#include "output/for_people.h"
#include "output/format.h"

namespace slotwise::output {

namespace {

std::string markdown_table(const Table& table) {
  const std::vector<GridColumn> grid = grid_of(table);
  std::string text;
  for (size_t line = 0; line <= table.rows.size(); ++line) {
    for (const GridColumn& column : grid) text += "| " + markdown_text(column.cells[line]) + " ";
    text += "|\n";
    if (line > 0) continue;
    for (const GridColumn& column : grid) text += column.is_numeric ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  const auto is_word = [&](size_t place) {
    return place < text.size() && std::isalnum(static_cast<unsigned char>(text[place])) != 0;
  };
  std::string escaped;
  for (size_t place = 0; place < text.size(); ++place) {
    const bool emphasises = text[place] == '_' && !(is_word(place - 1) && is_word(place + 1));
    if (emphasises || std::string_view("\\|`*[]<>&~$").contains(text[place])) escaped += '\\';
    escaped += text[place];
  }
  return escaped;
}

std::string to_markdown(const Answer& answer) {
  return answer_text(answer, {markdown_table, markdown_text, ":\n\n", "- "});
}

}  // namespace slotwise::output
