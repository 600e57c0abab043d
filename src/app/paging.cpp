#include "app/paging.h"

#include <algorithm>

namespace slotwise::app {

namespace {

bool is_less(const Value& left, const Value& right) {
  const bool mixes_numbers = left.index() != right.index() && to_number(left) && to_number(right);
  return mixes_numbers ? to_number(left) < to_number(right) : left < right;
}

void sort_rows(Table& table, SortOrder order) {
  std::ranges::stable_sort(table.rows, [&](const Row& left_row, const Row& right_row) {
    const Value& left = left_row[order.column];
    const Value& right = right_row[order.column];
    if (is_null(left) || is_null(right)) return !is_null(left);
    return order.descending ? is_less(right, left) : is_less(left, right);
  });
}

}  // namespace

void sort_and_page(Answer& answer, const Options& options) {
  if (const auto order = options.sort_order(answer.table.columns)) sort_rows(answer.table, *order);
  if (!options.has("offset") && !options.has("limit")) return;
  std::vector<Row>& rows = answer.table.rows;
  const int64_t total = std::ssize(rows);
  const int64_t offset = std::min(total, options.count("offset").value_or(0));
  rows.resize(std::min(total, offset + options.count("limit").value_or(total)));
  rows.erase(rows.begin(), rows.begin() + offset);
  if (!std::ranges::contains(answer.sections, "total_rows", &Section::name)) {
    answer.sections.push_back({"total_rows", Value(total)});
  }
}

}  // namespace slotwise::app
