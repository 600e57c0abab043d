#include "store/fresh_rollups.h"

#include <fmt/format.h>

#include <utility>

#include "store/kept_hours.h"

namespace slotwise::store {
namespace {

// Those that have rollups or kept hours, or will be rebuilt anyway.
WindowSet used_days(Connection& connection, WindowSet hours) {
  hours.add(read_kept_hours(connection).in({}));
  WindowSet days;
  for (const Window window : hours) days.add(window.outer(kDay));
  for (Result rows = connection.query(
           fmt::format("SELECT DISTINCT period - period % {} FROM peak_hours ORDER BY 1", kDay));
       rows.next();) {
    days.add({rows.integer(0), rows.integer(0) + kDay});
  }
  return days;
}

}  // namespace

FreshRollups::FreshRollups(Connection& connection, WindowSet& to_rebuild)
    : connection_(connection),
      to_rebuild_(to_rebuild),
      used_days_(used_days(connection, to_rebuild)) {
  for (const UseRollup& daily : use_rollups()) {
    if (daily.grain != kDay) continue;
    use_.emplace_back(&daily, UseSums(table(daily.summed_from), table(daily.table)));
  }
}

Appender& FreshRollups::table(const std::string& name) {
  return tables_.emplace_back(connection_, name, Appender::kInBackground);
}

void FreshRollups::add(const Job& job, const UseRow& row) {
  if (row.period < written_until_ || used_days_.contains(row.period)) {
    return remove({row.period, row.period + kQuarterHour});
  }
  const UseKeys keys{job.location,   row.reservation_id, row.edition(job),
                     job.project_id, job.user_email,     job.job_type};
  demand_.add(row.period, keys.location, keys.reservation_id, keys.edition, row.seconds.bytes());
  for (auto& [rollup, sums] : use_) {
    key_.clear();
    for (const auto member : rollup->members) key_.push_back(keys.*member);
    sums.add(row.period, key_, row.slot_ms, row.estimated);
  }
}

void FreshRollups::remove(Window periods) {
  if (periods.empty()) return;
  const Window hours = periods.outer(kHour);
  if (std::exchange(last_left_, hours) != hours) to_rebuild_.add(hours);
}

void FreshRollups::advance_to(Second time) {
  if (time >= written_until_ + kHour) write_before(floor_to(time, kHour));
}

void FreshRollups::write_before(Second end) {
  for (auto& [rollup, sums] : use_) sums.write_before(end);
  demand_.drain(end, kAllTime, [&](const DemandHour& hour) {
    append_demand(demand_hours_, hour);
    summaries_.add(hour);
  });
  written_until_ = end;
}

void FreshRollups::finish() {
  write_before(kForever);
  for (auto& [rollup, sums] : use_) sums.finish();
  summaries_.finish();
  for (Appender& rows : tables_) rows.finish();
}

}  // namespace slotwise::store
