#include "store/rollups.h"

#include <fmt/format.h>

#include <future>

#include "base/text.h"
#include "store/demand_summaries.h"
#include "store/sql.h"
#include "store/use_rollups.h"

namespace slotwise::store {
namespace {

void clear(Connection& connection, std::string_view table, Window window) {
  connection.execute(fmt::format("DELETE FROM {} WHERE {}", table, seconds_in("period", window)));
}

void rebuild_use(Connection& connection, const UseRollup& rollup, Window window) {
  clear(connection, rollup.table, window);
  connection.execute(sql_file("store/sum_use", {{"table", rollup.table},
                                                {"grain", std::to_string(rollup.grain)},
                                                {"keys", join(rollup.keys, ", ")},
                                                {"source", rollup.summed_from},
                                                {"window", seconds_in("period", window)}}));
}

void rebuild_demand_hours(Connection& connection, Window window) {
  connection.execute("DELETE FROM demand_hours WHERE NOT is_kept(location, period) AND " +
                     seconds_in("period", window));
  Appender hours(connection, "demand_hours");
  scan_demand_of_jobs(connection, window, "true",
                      [&](const DemandHour& demand) { append_demand(hours, demand); });
  hours.finish();
}

void rebuild_demand_summaries(Connection& connection, Window days) {
  clear(connection, "peak_hours", days);
  clear(connection, "demand_days", days);
  Appender peak_hours(connection, "peak_hours");
  Appender demand_days(connection, "demand_days");
  DemandSummaries summaries(peak_hours, demand_days);
  scan_demand(connection, days, "true", [&](const DemandHour& demand) { summaries.add(demand); });
  summaries.finish();
  peak_hours.finish();
  demand_days.finish();
}

}  // namespace

std::vector<Window> rebuild_pieces(const WindowSet& windows, Second grain) {
  // Rebuilding a short gap as well costs less than another round of statements.
  constexpr Second kLongestBridgedGap = kDay;
  constexpr Second kLongestPiece = 32 * kDay;
  WindowSet bridged;
  for (const Window exact : windows) {
    Window window = exact.outer(grain);
    if (!bridged.empty() && window.from - bridged.hull().to <= kLongestBridgedGap) {
      window.from = std::min(window.from, bridged.hull().to);
    }
    bridged.add(window);
  }
  std::vector<Window> pieces;
  for (Window rest : bridged) {
    for (; !rest.empty(); rest.from = pieces.back().to) {
      pieces.push_back(rest.clip({rest.from, rest.from + kLongestPiece}));
    }
  }
  return pieces;
}

void rebuild_rollups(Connection& connection, const WindowSet& touched, const Progress& progress) {
  const std::vector<Window> hours = rebuild_pieces(touched, kHour);
  const std::vector<Window> days = rebuild_pieces(touched, kDay);
  const auto rebuild_demand = [&] {
    double pieces_done = 0;
    const auto report = [&] {
      progress("Summing use", pieces_done++ / static_cast<double>(hours.size() + days.size()));
    };
    for (const Window window : hours) {
      report();
      rebuild_demand_hours(connection, window);
    }
    for (const Window window : days) {
      report();
      rebuild_demand_summaries(connection, window);
    }
  };
  // The statements of the two take turns, but one's work in C++ overlaps the other's in SQL.
  auto use = std::async(std::launch::async, [&] {
    for (const UseRollup& rollup : use_rollups()) {
      for (const Window window : rollup.grain == kHour ? hours : days)
        rebuild_use(connection, rollup, window);
    }
  });
  rebuild_demand();
  use.get();
}

}  // namespace slotwise::store
