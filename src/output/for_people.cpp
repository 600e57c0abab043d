#include "output/for_people.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "output/format.h"

namespace slotwise::output {

namespace {

// A column's name gives its unit.
std::string readable(std::string_view column, const Value& value) {
  if (is_null(value)) return "-";
  const auto number = to_number(value);
  if (!number || !std::isfinite(*number) || column.ends_with("_number")) {
    return printable(to_text(value));
  }
  const auto words = split(column, '_');
  const auto has = [&](std::string_view word) { return std::ranges::contains(words, word); };
  if (has("share") || has("change") || has("error") || column == "utilization" ||
      column == "coverage") {
    return readable_number(*number * 100) + "%";
  }
  if (has("bytes")) return readable_bytes(*number);
  return has("cost") ? readable_money(*number) : readable_number(*number);
}

// In a table with a row for each metric, the row's name gives the unit of its figures.
std::string unit_of(const Table& table, const Row& row, size_t column) {
  const std::string& name = table.columns[column];
  const bool is_figure =
      name == "value" || name == "previous" || name == "first" || name == "second";
  return is_figure && table.columns.front() == "metric" ? to_text(row.front()) : name;
}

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

}  // namespace

std::vector<GridColumn> grid_of(const Table& table) {
  std::vector<GridColumn> grid;
  for (size_t index = 0; index < table.columns.size(); ++index) {
    GridColumn& column = grid.emplace_back(std::vector{printable(table.columns[index])});
    for (const Row& row : table.rows) {
      column.cells.push_back(readable(unit_of(table, row, index), row.at(index)));
      column.is_numeric |= to_number(row[index]).has_value();
    }
  }
  return grid;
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

}  // namespace slotwise::output
