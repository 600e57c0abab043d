#include "store/rollups.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>

#include "store/demand_summaries.h"
#include "store/sql.h"
#include "store/use_sums.h"

namespace slotwise::store {
namespace {

void clear(Connection& connection, std::string_view table, Window window) {
  connection.execute(fmt::format("DELETE FROM {} WHERE {}", table, seconds_in("period", window)));
}

void read_use(Connection& connection, Window window, UseSums& sums) {
  const auto turn = connection.turn();
  Result rows = connection.stream(
      fmt::format("SELECT period, slot_ms, estimated_slot_ms, {} FROM use_rows WHERE {}",
                  fmt::join(kRolledUpColumns, ", "), seconds_in("period", window)));
  for (UseSums::WholeKey key; rows.next();) {
    for (size_t index = 0; index < key.size(); ++index) key.at(index) = rows.text(3 + index);
    sums.add(rows.integer(0), sums.number(key), {rows.integer(1), rows.integer(2)});
  }
}

void rebuild_use(Connection& connection, Window days, const WindowSet& touched) {
  constexpr Second kSummedAtOnce = 8 * kDay;
  UseSums sums(connection);
  for (Second from = days.from; from < days.to; from += kSummedAtOnce) {
    const Window some = days.clip({from, from + kSummedAtOnce});
    const Window hours = touched.clip(some).hull().outer(kHour);
    sums.reopen(some, hours);
    read_use(connection, hours, sums);
    sums.write_before(some.to);
  }
  sums.finish();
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
  DemandSummaries summaries(connection);
  scan_demand(connection, days, "true", [&](const DemandHour& demand) { summaries.add(demand); });
  summaries.finish();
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
  // The statements of the two take turns, but their work in C++ overlaps.
  auto use = std::async(std::launch::async, [&] {
    for (const Window window : days) rebuild_use(connection, window, touched);
  });
  rebuild_demand();
  use.get();
}

}  // namespace slotwise::store
