// The two formats for people: aligned columns for a terminal, and Markdown.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/text.h"
#include "output/format.h"

namespace slotwise::output {

namespace {

constexpr size_t kWidestCell = 60;

std::string dollars_and_cents(double cost) {
  const double cents = std::round(std::abs(cost) * 100);
  return fmt::format("{}{}.{:02.0f}", cost < 0 && cents > 0 ? "-" : "",
                     readable_number(std::floor(cents / 100)), std::fmod(cents, 100));
}

// A column's name gives its unit.
std::string readable(std::string_view column, const Value& value) {
  if (is_null(value)) return "-";
  const auto number = to_number(value);
  if (!number || !std::isfinite(*number) || column.ends_with("_number")) {
    return printable(to_text(value));
  }
  const auto words = split(column, '_');
  const auto has = [&](std::string_view word) { return std::ranges::contains(words, word); };
  if (has("share") || has("change") || column == "utilization" || column == "coverage" ||
      column == "error_rate") {
    return readable_number(*number * 100) + "%";
  }
  if (has("bytes")) return readable_bytes(*number);
  return has("cost") ? dollars_and_cents(*number) : readable_number(*number);
}

// fmt pads by the columns that a terminal gives each character.
size_t width_of(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

struct Grid {
  std::vector<std::vector<std::string>> lines;  // the headings, then the rows
  std::vector<bool> is_numeric;
};

Grid grid_of(const Table& table) {
  Grid grid{{{}}, std::vector<bool>(table.columns.size())};
  for (const std::string& column : table.columns) grid.lines.back().push_back(printable(column));
  for (const Row& row : table.rows) {
    auto& line = grid.lines.emplace_back();
    for (size_t column = 0; column < table.columns.size(); ++column) {
      line.push_back(readable(table.columns[column], row.at(column)));
      if (to_number(row[column])) grid.is_numeric[column] = true;
    }
  }
  return grid;
}

// IDs are there to be copied, and a long last column pushes nothing aside.
void shorten_long_cells(Grid& grid) {
  for (size_t column = 0; column + 1 < grid.is_numeric.size(); ++column) {
    if (grid.lines.front()[column].ends_with("_id")) continue;
    for (auto& line : grid.lines) {
      if (width_of(line[column]) <= kWidestCell) continue;
      line[column] = fmt::format("{:.{}}…", line[column], kWidestCell - 1);
    }
  }
}

std::string terminal_table(const Table& table) {
  Grid grid = grid_of(table);
  shorten_long_cells(grid);
  std::vector<size_t> widths(table.columns.size());
  for (const auto& line : grid.lines) {
    for (size_t column = 0; column < widths.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(line[column]));
    }
  }
  std::string text;
  for (const auto& line : grid.lines) {
    for (size_t column = 0; column < widths.size(); ++column) {
      text += grid.is_numeric[column] ? fmt::format("{:>{}}  ", line[column], widths[column])
                                      : fmt::format("{:<{}}  ", line[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return table.rows.empty() ? text + "(no rows)\n" : text;
}

std::string markdown_table(const Table& table) {
  const Grid grid = grid_of(table);
  std::string text;
  for (const auto& line : grid.lines) {
    for (const std::string& cell : line) text += "| " + markdown_text(cell) + " ";
    text += "|\n";
    if (&line != grid.lines.data()) continue;
    for (const bool is_numeric : grid.is_numeric) text += is_numeric ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

struct Style {
  std::string (*table)(const Table&);
  std::string (*text)(std::string_view);
  std::string_view after_heading;
  std::string_view bullet;
};

std::string section_text(const Section& section, const Style& style) {
  const auto field = [&](std::string_view name, const Value& value) {
    return style.text(fmt::format("{}: {}", printable(name), readable(name, value))) + "\n";
  };
  if (const auto* value = std::get_if<Value>(&section.content)) return field(section.name, *value);
  std::string text = section.name + std::string(style.after_heading);
  if (const auto* table = std::get_if<Table>(&section.content)) {
    return table->rows.empty() ? field(section.name, "none") : text + style.table(*table);
  }
  for (const auto& [name, value] : std::get<Record>(section.content)) {
    text.append(style.bullet).append(field(name, value));
  }
  return text;
}

// A total that is null is more than was shown.
std::string rows_left_out(const Table& shown, const Value& total) {
  if (total == Value(int64_t{std::ssize(shown.rows)})) return {};
  return fmt::format("This is {} of {} rows; --limit and --offset choose others.\n",
                     readable_number(std::ssize(shown.rows)),
                     is_null(total) ? "more" : readable("", total));
}

std::string answer_text(const Answer& answer, const Style& style) {
  std::vector<std::string> parts;
  if (!answer.table.columns.empty()) parts.push_back(style.table(answer.table));
  for (const Section& section : answer.sections) {
    const std::string text = section.name == "total_rows"
                                 ? rows_left_out(answer.table, std::get<Value>(section.content))
                                 : section_text(section, style);
    if (!text.empty()) parts.push_back(text);
  }
  return join(parts, "\n");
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

std::string to_terminal(const Answer& answer) {
  const auto as_is = [](std::string_view text) { return std::string(text); };
  return answer_text(answer, {terminal_table, as_is, ":\n", "  "});
}

std::string to_markdown(const Answer& answer) {
  return answer_text(answer, {markdown_table, markdown_text, ":\n\n", "- "});
}

}  // namespace slotwise::output
