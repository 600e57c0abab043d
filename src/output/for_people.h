#pragma once

#include <functional>

#include "base/answer.h"

// What the terminal's format and Markdown share: rounded cells, and the order of an answer's parts.
namespace slotwise::output {

struct GridColumn {
  std::vector<std::string> cells;  // the heading, then one for each row
  bool is_numeric = false;

  const std::string& name() const { return cells.front(); }
};

std::vector<GridColumn> grid_of(const Table& table);

struct Style {
  std::function<std::string(const Table&)> table;
  std::string (*text)(std::string_view);
  std::string_view after_heading;
  std::string_view bullet;
};

std::string answer_text(const Answer& answer, const Style& style);

}  // namespace slotwise::output
