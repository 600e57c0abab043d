#include "planner/planned_time.h"

#include <algorithm>
#include <set>

namespace slotwise::planner {
namespace {

// Older reservations give up history for a newer one only if this much is left, or a quarter.
constexpr Second kEnoughForPool = 28 * kDay;
// The same for the oldest reservation, which takes history from no other.
constexpr Second kEnoughForOldest = kDay;

// Its latest creation. Where that is not on record, its first record, unless it ran jobs before.
Second start_of(const ReservationHistory& reservation, const sim::Load& load, Second today) {
  Second start = 0;
  Second end = 0;
  for (const SettingSpan& span : reservation.spans) {
    if (span.window.from > today) break;
    if (span.window.from != end) start = span.window.from;
    end = span.window.to;
  }
  const bool is_older =
      start == reservation.known_from && !load.jobs().empty() && load.jobs().front().start < start;
  return is_older ? 0 : start;
}

// Whether a project of the deleted reservation went on to run in the pool.
bool moved_into(const analysis::PoolHistory& pool, const ReservationHistory& deleted,
                const Workload& workload) {
  std::set<uint32_t> projects;
  for (const sim::Job& job : workload.load(deleted.id).jobs()) projects.insert(job.project);
  if (projects.empty()) return false;
  return std::ranges::any_of(pool.reservations, [&](const ReservationHistory* heir) {
    return std::ranges::any_of(workload.load(heir->id).jobs(), [&](const sim::Job& job) {
      return job.end() > deleted.spans.back().window.to && projects.contains(job.project);
    });
  });
}

void start_at_latest(WindowSet& covered, const std::vector<Second>& times, Second enough) {
  const Second least = std::clamp<Second>(covered.seconds() / 4, 1, enough);
  for (const Second time : times) {
    if (covered.seconds_in({time, kForever}) >= least) covered = covered.clip({time, kForever});
  }
}

}  // namespace

PlannedTime PlannedTime::of(const analysis::PoolHistory& pool, const WindowSet& read, Second today,
                            const CapacityHistory& capacity, const Workload& workload) {
  PlannedTime time{read};
  for (const ReservationHistory* reservation : pool.reservations) {
    time.starts.push_back(start_of(*reservation, workload.load(reservation->id), today));
  }
  if (time.starts.empty()) return time;
  std::vector<Second> changes = time.starts;
  for (const ReservationHistory& other : capacity.reservations) {
    if (other.location == pool.pool.location && !other.spans.empty() &&
        other.spans.back().window.to <= today && moved_into(pool, other, workload)) {
      changes.push_back(other.spans.back().window.to);
    }
  }
  start_at_latest(time.covered, {std::ranges::min(time.starts)}, kEnoughForOldest);
  start_at_latest(time.covered, changes, kEnoughForPool);
  return time;
}

}  // namespace slotwise::planner
