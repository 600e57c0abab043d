#include "store/demand.h"

#include <fmt/format.h>

#include "store/demand_packing.h"
#include "store/hour_sum.h"
#include "store/job_seconds.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

// A sorted result is held whole, so a long window is read in pieces.
constexpr Second kLongestPiece = 32 * kDay;

// The columns are the hour, location, reservation ID, edition, period and packed seconds.
template <typename Visit>
void for_each_row(Connection& connection, std::string_view table, Window window, Second grain,
                  const std::string& where, Visit visit) {
  Window periods = window.outer(grain);
  if (periods.seconds() > kLongestPiece) {
    Result extent = connection.query("SELECT min(period), max(period) FROM " + std::string(table));
    extent.next();
    periods = periods.clip({extent.integer(0), extent.integer(1) + 1});
  }
  while (!periods.empty()) {
    const Window piece = periods.clip({0, floor_to(periods.from, kHour) + kLongestPiece});
    Result rows = connection.query(fmt::format(
        "SELECT period - period % 3600, location, reservation_id, edition, period, seconds "
        "FROM {} WHERE {} AND ({}) ORDER BY 1, 2, 3",
        table, seconds_in("period", piece), where));
    while (rows.next()) visit(rows);
    periods.from = piece.to;
  }
}

}  // namespace

void scan_demand(Connection& connection, Window window, const std::string& where,
                 const DemandVisitor& visit) {
  std::vector<DemandSecond> room(kHour);
  for_each_row(connection, "demand_hours", window, kHour, where, [&](const Result& row) {
    const auto seconds = unpack_demand(row.integer(0), row.text(5), window, room);
    if (!seconds.empty()) visit({row.integer(0), row.text(1), row.text(2), row.text(3), seconds});
  });
}

void scan_demand_of_jobs(Connection& connection, Window window, const std::string& where,
                         const DemandVisitor& visit) {
  Second hour = -1;
  std::string location;
  std::string reservation_id;
  std::string edition;
  HourSum sum;
  std::vector<DemandSecond> seconds;
  const auto finish_hour = [&] {
    seconds.clear();
    sum.drain([&](const DemandSecond& demand) { seconds.push_back(demand); });
    if (!seconds.empty()) visit({hour, location, reservation_id, edition, seconds});
    edition.clear();
  };
  const auto add_second = [&](const JobSecond& used) {
    if (!window.contains(used.second) || (used.slot_ms == 0 && used.state == JobState::done))
      return;
    DemandSecond& demand = sum.at(used.second);
    demand.slot_ms += used.slot_ms;
    demand.running_jobs += used.state == JobState::running ? 1 : 0;
    demand.pending_jobs += used.state == JobState::pending ? 1 : 0;
  };

  for_each_row(
      connection, "job_use", window, kQuarterHour,
      "counted AND NOT is_kept(location, period) AND (" + where + ")", [&](const Result& row) {
        if (row.integer(0) != hour || row.text(1) != location || row.text(2) != reservation_id) {
          finish_hour();
          hour = row.integer(0);
          location = row.text(1);
          reservation_id = row.text(2);
        }
        if (row.text(3) > edition) edition = row.text(3);
        for_each_job_second(row.text(5), row.integer(4), add_second);
      });
  finish_hour();
}

}  // namespace slotwise::store
