// Aligned columns. Sentences go below their row, and columns that do not fit go on in a further
// table.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"
#include "output/for_people.h"
#include "output/format.h"

namespace slotwise::output {

namespace {

using Grid = std::vector<GridColumn>;

constexpr size_t kWidestCell = 60;
constexpr std::string_view kGutter = "  ";
constexpr std::array<std::string_view, 4> kSentenceColumns{"evidence", "summary", "detail", "fix"};

// fmt pads by the columns that a terminal gives each character.
size_t text_width(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

size_t column_width(const GridColumn& column) {
  size_t width = 0;
  for (const std::string& cell : column.cells) width = std::max(width, text_width(cell));
  return width;
}

void shorten(GridColumn& column, size_t width) {
  for (std::string& cell : column.cells) {
    if (text_width(cell) > width) cell = fmt::format("{:.{}}…", cell, width - 1);
  }
}

Grid take_sentences(Grid& grid) {
  const auto taken =
      std::ranges::stable_partition(grid.begin() + 1, grid.end(), [](const GridColumn& column) {
        return !std::ranges::contains(kSentenceColumns, column.name()) ||
               column_width(column) <= kWidestCell;
      });
  Grid sentences(taken.begin(), taken.end());
  grid.erase(taken.begin(), taken.end());
  return sentences;
}

// IDs and hashes are there to be copied, and a long last column pushes nothing aside.
void shorten_long_cells(Grid& grid) {
  for (GridColumn& column : std::span(grid).first(grid.size() - 1)) {
    const std::string_view name = column.name();
    if (!name.ends_with("_id") && !name.ends_with("_hash") && name != "title")
      shorten(column, kWidestCell);
  }
}

// Each further block starts with the first column again, so that its rows can be told apart.
std::vector<Grid> blocks_that_fit(Grid grid, size_t screen_width) {
  if (screen_width == 0) return {std::move(grid)};
  GridColumn key = grid.front();
  shorten(key, std::max<size_t>(screen_width / 3, 2));
  std::vector<Grid> blocks{{grid.front()}};
  size_t width = column_width(grid.front());
  for (GridColumn& column : std::span(grid).subspan(1)) {
    const size_t added = kGutter.size() + column_width(column);
    if (width + added > screen_width) {
      blocks.push_back({key});
      width = column_width(key);
    }
    width += added;
    blocks.back().push_back(std::move(column));
  }
  return blocks;
}

std::string block_text(const Grid& block, const Grid& sentences) {
  std::vector<size_t> widths(block.size());
  std::ranges::transform(block, widths.begin(), column_width);
  std::string text;
  for (size_t line = 0; line < block.front().cells.size(); ++line) {
    for (size_t index = 0; index < block.size(); ++index) {
      const std::string& cell = block[index].cells[line];
      text += block[index].is_numeric ? fmt::format("{:>{}}", cell, widths[index])
                                      : fmt::format("{:<{}}", cell, widths[index]);
      text += kGutter;
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
    for (const GridColumn& column : sentences) {
      if (line == 0 || column.cells[line] == "-") continue;
      text += fmt::format("    {}: {}\n", column.name(), column.cells[line]);
    }
  }
  return text;
}

std::string terminal_table(const Table& table, size_t screen_width) {
  Grid grid = grid_of(table);
  if (table.rows.empty()) return block_text(grid, {}) + "(no rows)\n";
  const Grid sentences = take_sentences(grid);
  shorten_long_cells(grid);
  std::vector<std::string> texts;
  for (const Grid& block : blocks_that_fit(std::move(grid), screen_width)) {
    texts.push_back(block_text(block, texts.empty() ? sentences : Grid()));
  }
  return join(texts, "\n");
}

}  // namespace

std::string to_terminal(const Answer& answer, size_t screen_width) {
  const auto table = [&](const Table& rows) { return terminal_table(rows, screen_width); };
  const auto as_is = [](std::string_view text) { return std::string(text); };
  return answer_text(answer, {table, as_is, ":\n", "  "});
}

}  // namespace slotwise::output
