#include "store/pieces.h"

#include <fmt/format.h>

#include <utility>

#include "store/sql.h"

namespace slotwise::store {

std::vector<Window> even_pieces(Connection& connection, std::string_view table, Window window,
                                Second grain, int64_t most_rows) {
  std::vector<std::pair<Second, int64_t>> rows_before_step;
  int64_t all_rows = 0;
  Result steps = connection.query(
      fmt::format("SELECT period - period % {}, count(*) FROM {} WHERE {} GROUP BY 1 ORDER BY 1",
                  grain, table, seconds_in("period", window)));
  while (steps.next()) {
    rows_before_step.emplace_back(steps.integer(0), all_rows);
    all_rows += steps.integer(1);
  }
  const int64_t count = all_rows / most_rows + 1;
  std::vector<Window> pieces;
  int64_t last_piece = -1;
  for (const auto& [start, rows_before] : rows_before_step) {
    const int64_t piece = rows_before * count / all_rows;
    if (std::exchange(last_piece, piece) != piece) pieces.push_back({start, start});
    pieces.back().to = start + grain;
  }
  return pieces;
}

}  // namespace slotwise::store
