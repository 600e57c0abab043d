#include "analysis/load.h"

#include <fmt/format.h>

#include "analysis/missing_columns.h"
#include "store/hour_sum.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

// Calls read_hours for the whole hours that rollups can answer, and read_seconds for the rest.
template <typename ReadHours, typename ReadSeconds>
void read_by_grain(const Buckets& buckets, bool has_rollup, ReadHours read_hours,
                   ReadSeconds read_seconds) {
  const Window window = buckets.window();
  const Window hours = window.inner(kHour);
  if (!has_rollup || hours.empty() || !buckets.aligned_to(kHour)) return read_seconds(window);
  read_seconds({window.from, hours.from});
  read_hours(hours);
  read_seconds({hours.to, window.to});
}

void add(Load& total, const Load& part) {
  total.slot_ms += part.slot_ms;
  total.peak_slot_ms = std::max(total.peak_slot_ms, part.peak_slot_ms);
  total.peak_running_jobs = std::max(total.peak_running_jobs, part.peak_running_jobs);
  total.peak_pending_jobs = std::max(total.peak_pending_jobs, part.peak_pending_jobs);
}

// The query for hourly peaks that a rollup holds; empty if the filters cut across its rows.
std::string hourly_peaks_sql(const Selection& selection) {
  const Filters& filters = selection.filters;
  if (selection.filters_jobs()) return {};
  if (filters.reservation_ids.size() == 1 && filters.reservation_ids.front().contains(':')) {
    return "SELECT period, peak_slot_ms FROM demand_hours WHERE " + selection.where();
  }
  if (!filters.reservation_ids.empty() || !filters.editions.empty() ||
      filters.locations.size() > 1) {
    return {};
  }
  return "SELECT period, peak_slot_ms FROM peak_hours WHERE " +
         (filters.locations.empty() ? "location IS NULL" : selection.where());
}

}  // namespace

void scan_demand(const Selection& selection, Window window, const store::DemandVisitor& visit) {
  if (window.empty()) return;
  const auto scan = selection.filters_jobs() ? store::scan_demand_of_jobs : store::scan_demand;
  scan(selection.reader(), window, selection.where(), visit);
}

LoadByReservation read_load(const Selection& selection, const Buckets& buckets) {
  LoadByReservation loads;
  BucketCursor cursor(buckets);
  const auto loads_of = [&](std::string_view id) -> std::vector<Load>& {
    const auto found = loads.find(id);
    return found != loads.end() ? found->second
                                : loads.try_emplace(std::string(id), buckets.size()).first->second;
  };
  const auto read_hours = [&](Window hours) {
    store::Result rows = selection.reader().query(
        fmt::format("SELECT period, reservation_id, slot_ms, peak_slot_ms, peak_running_jobs, "
                    "peak_pending_jobs FROM demand_hours WHERE {} AND {}",
                    store::seconds_in("period", hours), selection.where()));
    while (rows.next()) {
      add(loads_of(rows.text(1)) [cursor.index(rows.integer(0))],
          { rows.integer(2), rows.integer(3), rows.integer(4), rows.integer(5) });
    }
  };
  const auto read_seconds = [&](Window window) {
    scan_demand(selection, window, [&](const store::DemandHour& hour) {
      std::vector<Load>& of_reservation = loads_of(hour.reservation_id);
      for (const store::DemandSecond& demand : hour.seconds) {
        add(of_reservation[cursor.index(demand.second)],
            {demand.slot_ms, demand.slot_ms, demand.running_jobs, demand.pending_jobs});
      }
    });
  };
  read_by_grain(buckets, !selection.filters_jobs(), read_hours, read_seconds);
  return loads;
}

std::vector<int64_t> read_peak_slot_ms(const Selection& selection, const Buckets& buckets) {
  std::vector<int64_t> peaks(buckets.size());
  BucketCursor cursor(buckets);
  const auto offer = [&](Second time, int64_t slot_ms) {
    int64_t& peak = peaks[cursor.index(time)];
    peak = std::max(peak, slot_ms);
  };
  const std::string hourly_sql = hourly_peaks_sql(selection);
  const auto read_hours = [&](Window hours) {
    store::Result rows =
        selection.reader().query(hourly_sql + " AND " + store::seconds_in("period", hours));
    while (rows.next()) offer(rows.integer(0), rows.integer(1));
  };
  const auto read_seconds = [&](Window window) {
    if (window.empty()) return;
    store::HourSum sum;
    const auto finish_hour = [&] {
      sum.drain([&](const store::DemandSecond& total) { offer(total.second, total.slot_ms); });
    };
    Second current_hour = 0;
    scan_demand(selection, window, [&](const store::DemandHour& hour) {
      if (std::exchange(current_hour, hour.hour) != hour.hour) finish_hour();
      for (const store::DemandSecond& demand : hour.seconds) {
        sum.at(demand.second).slot_ms += demand.slot_ms;
      }
    });
    finish_hour();
  };
  read_by_grain(buckets, !hourly_sql.empty(), read_hours, read_seconds);
  return peaks;
}

std::optional<double> read_peak_slots(const Selection& selection) {
  if (covered_with(selection, store::kSlotTimeColumn).empty() ||
      !selection.without_seconds().empty())
    return std::nullopt;
  return static_cast<double>(
             read_peak_slot_ms(selection, Buckets::whole(selection.window)).front()) /
         1000;
}

}  // namespace slotwise::analysis
