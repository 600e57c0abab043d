#include "analysis/load.h"

#include <fmt/format.h>

#include "analysis/missing_columns.h"
#include "store/hour_sum.h"
#include "store/packed_demand.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

// The parts of the window that hourly rollups cannot answer: the hours that an edge cuts.
WindowSet cut_hours(const Buckets& buckets) {
  const Window window = buckets.window();
  WindowSet hours;
  const auto cut_at = [&](Second edge) { hours.add(Window{edge, edge}.outer(kHour).clip(window)); };
  for (size_t bucket = 0; bucket < buckets.size(); ++bucket) cut_at(buckets[bucket].from);
  cut_at(window.to);
  return hours;
}

void add(Load& total, const Load& part) {
  total.slot_ms += part.slot_ms;
  total.peak_slot_ms = std::max(total.peak_slot_ms, part.peak_slot_ms);
  total.peak_running_jobs = std::max(total.peak_running_jobs, part.peak_running_jobs);
  total.peak_pending_jobs = std::max(total.peak_pending_jobs, part.peak_pending_jobs);
}

// For each hour, the least and the most that its peak can be.
store::Result hourly_peak_bounds(const Selection& selection, Window hours) {
  const Filters& filters = selection.filters;
  const std::string within = store::seconds_in("period", hours);
  if (!filters.reservation_ids.empty() || !filters.editions.empty() ||
      filters.locations.size() > 1) {
    return selection.reader().query(store::sql_file(
        "analysis/peak_bounds", {{"hours", within}, {"filters", selection.where()}}));
  }
  return selection.reader().query(
      fmt::format("SELECT period, peak_slot_ms, peak_slot_ms FROM peak_hours WHERE {} AND {}",
                  within, filters.locations.empty() ? "location IS NULL" : selection.where()));
}

// The highest sum over reservations in any second of each bucket.
class Peaks {
 public:
  explicit Peaks(const Buckets& buckets) : buckets_(buckets), slot_ms_(buckets.size()) {}

  // Takes what hourly_peak_bounds settles. Gives back the hours that could still raise a bucket's
  // peak: only their seconds tell.
  WindowSet add_hours(store::Result rows) {
    std::vector<std::pair<Window, int64_t>> open;
    while (rows.next()) {
      const Window hour{rows.integer(0), rows.integer(0) + kHour};
      const Window within = hour.clip(buckets_.window());
      if (within.empty()) continue;
      const bool is_cut = buckets_[cursor_.index(within.from)].clip(hour) != hour;
      if (!is_cut) offer(hour.from, rows.integer(1));
      if (is_cut || rows.integer(2) > rows.integer(1)) open.emplace_back(within, rows.integer(2));
    }
    WindowSet unsettled;
    for (const auto& [hour, most] : open) {
      const size_t first = buckets_.index(hour.from);
      const auto touched =
          std::span(slot_ms_).subspan(first, buckets_.index(hour.to - 1) - first + 1);
      if (most > std::ranges::min(touched)) unsettled.add(hour);
    }
    return unsettled;
  }

  void add(const store::DemandHour& demand) {
    if (std::exchange(hour_, demand.hour) != demand.hour) finish_hour();
    for (const store::DemandSecond& second : demand.seconds) {
      sum_.at(second.second).slot_ms += second.slot_ms;
    }
  }

  std::vector<int64_t> finish() && {
    finish_hour();
    return std::move(slot_ms_);
  }

 private:
  void offer(Second time, int64_t slot_ms) {
    int64_t& peak = slot_ms_[cursor_.index(time)];
    peak = std::max(peak, slot_ms);
  }

  void finish_hour() {
    sum_.drain([&](const store::DemandSecond& total) { offer(total.second, total.slot_ms); });
  }

  const Buckets& buckets_;
  BucketCursor cursor_{buckets_};
  std::vector<int64_t> slot_ms_;
  Second hour_ = 0;
  store::HourSum sum_;
};

}  // namespace

void scan_demand(const Selection& selection, Window window, const store::DemandVisitor& visit) {
  if (window.empty()) return;
  if (selection.filters_jobs()) {
    store::scan_demand_of_jobs(selection.reader(), window, selection.where(), visit);
  } else {
    store::scan_demand(selection.reader(), WindowSet(window), selection.where(), visit);
  }
}

LoadByReservation read_load(const Selection& selection, const Buckets& buckets) {
  LoadByReservation loads;
  BucketCursor cursor(buckets);
  const auto loads_of = [&](std::string_view id) -> std::vector<Load>& {
    const auto found = loads.find(id);
    return found != loads.end() ? found->second
                                : loads.try_emplace(std::string(id), buckets.size()).first->second;
  };
  const auto add_seconds = [&](const store::DemandHour& hour) {
    std::vector<Load>& of_reservation = loads_of(hour.reservation_id);
    for (const store::DemandSecond& demand : hour.seconds) {
      add(of_reservation[cursor.index(demand.second)],
          {demand.slot_ms, demand.slot_ms, demand.running_jobs, demand.pending_jobs});
    }
  };
  if (selection.filters_jobs()) {
    scan_demand(selection, buckets.window(), add_seconds);
    return loads;
  }
  const WindowSet cut = cut_hours(buckets);
  store::scan_demand(selection.reader(), cut, selection.where(), add_seconds);
  if (cut == WindowSet(buckets.window())) return loads;
  store::Result rows = selection.reader().query(
      fmt::format("SELECT period, reservation_id, slot_ms, peak_slot_ms, peak_running_jobs, "
                  "peak_pending_jobs FROM demand_hours WHERE {} AND {}",
                  store::seconds_in("period", buckets.window().inner(kHour)), selection.where()));
  while (rows.next()) {
    if (cut.contains(rows.integer(0))) continue;
    const Load hour{rows.integer(2), rows.integer(3), rows.integer(4), rows.integer(5)};
    add(loads_of(rows.text(1)).at(cursor.index(rows.integer(0))), hour);
  }
  return loads;
}

std::vector<int64_t> read_peak_slot_ms(const Selection& selection, const Buckets& buckets) {
  Peaks peaks(buckets);
  const auto add_seconds = [&](const store::DemandHour& hour) { peaks.add(hour); };
  if (selection.filters_jobs()) {
    scan_demand(selection, buckets.window(), add_seconds);
  } else {
    const WindowSet unsettled =
        peaks.add_hours(hourly_peak_bounds(selection, buckets.window().outer(kHour)));
    store::scan_demand(selection.reader(), unsettled, selection.where(), add_seconds);
  }
  return std::move(peaks).finish();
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
