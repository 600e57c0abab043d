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

FreshRollups::FreshRollups(Connection& connection, InsertQueue& queue, WindowSet& to_rebuild)
    : to_rebuild_(to_rebuild),
      used_days_(used_days(connection, to_rebuild)),
      use_(connection, &queue),
      demand_hours_(connection, "demand_hours", &queue),
      summaries_(connection, &queue) {}

void FreshRollups::add(const Job& job, const UseRow& row) {
  if (row.period < written_until_ || used_days_.contains(row.period)) {
    return remove({row.period, row.period + kQuarterHour});
  }
  std::string_view edition = row.edition(job);
  const uint32_t key_number = use_.number(
      {job.location, row.reservation_id, edition, job.project_id, job.user_email, job.job_type});
  if (key_number == reservation_numbers_.size()) {
    reservation_numbers_.push_back(demand_.number(job.location, row.reservation_id));
  }
  use_.add(row.period, key_number, {row.slot_ms, row.estimated ? row.slot_ms : 0});
  demand_.add(row.period, reservation_numbers_[key_number], edition, row.seconds.bytes());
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
  use_.write_before(end);
  demand_.drain(end, kAllTime, [&](const DemandHour& hour) {
    append_demand(demand_hours_, hour);
    summaries_.add(hour);
  });
  written_until_ = end;
}

void FreshRollups::finish() {
  write_before(kForever);
  use_.finish();
  summaries_.finish();
  demand_hours_.finish();
}

}  // namespace slotwise::store
