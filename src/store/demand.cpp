#include "store/demand.h"

#include <fmt/format.h>

#include "store/job_demand.h"
#include "store/packed_demand.h"
#include "store/pieces.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

constexpr int64_t kRowsInPiece = 400'000;

// Unsorted: DuckDB would copy each row's seconds three times to sort them.
void read_jobs(Connection& connection, Window periods, const std::string& where,
               JobDemand& demand) {
  const auto turn = connection.turn();
  Result rows = connection.stream(
      fmt::format("SELECT period, location, reservation_id, edition, seconds FROM job_use "
                  "WHERE {} AND counted AND NOT is_kept(location, period) AND ({})",
                  seconds_in("period", periods), where));
  while (rows.next()) {
    demand.add(rows.integer(0), demand.number(rows.text(1), rows.text(2)), rows.text(3),
               rows.text(4));
  }
}

}  // namespace

void scan_demand(Connection& connection, Window window, const std::string& where,
                 const DemandVisitor& visit) {
  scan_demand(connection, WindowSet(window), where, visit);
}

void scan_demand_of_jobs(Connection& connection, Window window, const std::string& where,
                         const DemandVisitor& visit) {
  const Window periods = window.outer(kQuarterHour);
  JobDemand demand;
  for (const Window piece : periods.seconds() <= kDay ? std::vector{periods}
                                                      : even_pieces(connection, "job_use", periods,
                                                                    kHour, kRowsInPiece)) {
    read_jobs(connection, piece.clip(periods), where, demand);
    demand.drain(kForever, window, visit);
  }
}

}  // namespace slotwise::store
