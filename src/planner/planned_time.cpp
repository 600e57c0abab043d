#include "planner/planned_time.h"

#include <algorithm>
#include <set>

namespace slotwise::planner {
namespace {

// Older reservations give up history for a newer one only if this much is left, or a quarter.
constexpr Second kEnoughForPool = 28 * kDay;
// The same for the oldest reservation, which takes history from no other.
constexpr Second kEnoughForOldest = kDay;
// The share of a new reservation's use that must come from projects with a history of their own.
constexpr double kLeastInherited = 0.9;

// `time`, unless that is only its first record and it ran jobs before.
Second unless_older(Second time, const ReservationHistory& reservation, const RoutedLoads& loads) {
  const std::vector<sim::Job>& jobs = loads.recorded().load(reservation.id).jobs();
  return time == reservation.known_from && !jobs.empty() && jobs.front().start < time ? 0 : time;
}

Second latest_creation(const ReservationHistory& reservation, Second today) {
  Second start = 0;
  Second end = 0;
  for (const SettingSpan& span : reservation.spans) {
    if (span.window.from > today) break;
    if (span.window.from != end) start = span.window.from;
    end = span.window.to;
  }
  return start;
}

bool is_inherited(const sim::Load& load, Second creation) {
  std::set<uint32_t> older_projects;
  double own_ms = 0;
  double inherited_ms = 0;
  for (const sim::Job& job : load.jobs()) {
    if (job.start < creation) {
      older_projects.insert(job.project);
      continue;
    }
    own_ms += static_cast<double>(job.slot_ms);
    if (older_projects.contains(job.project)) inherited_ms += static_cast<double>(job.slot_ms);
  }
  return !older_projects.empty() && inherited_ms >= kLeastInherited * own_ms;
}

// For a reservation whose creation is not on record: its first job, if that ends a silence which
// is far longer than any in at least a week of use. A monthly job looks different.
Second start_of_use(const sim::Load& load, const WindowSet& read) {
  if (load.jobs().empty()) return 0;
  const Second first = load.jobs().front().start;
  const Second silence = read.seconds_in({0, first});
  if (silence <= kLongSilence || read.seconds_in({first, kForever}) < kLongSilence) return 0;
  Second end = first;
  const auto pauses_until = [&](Second time) {
    return time > end && 2 * read.seconds_in({end, time}) > silence;
  };
  for (const sim::Job& job : load.jobs()) {
    if (pauses_until(job.start)) return 0;
    end = std::max(end, job.end());
  }
  return pauses_until(kForever) ? 0 : first;
}

// The history of work that a reservation took over begins with the place that it came from.
Second start_of(const ReservationHistory& reservation, const WindowSet& read, Second today,
                const CapacityHistory& capacity, const RoutedLoads& loads) {
  const sim::Load& load = loads.load(reservation.id);
  Second start = unless_older(latest_creation(reservation, today), reservation, loads);
  if (start > 0 && is_inherited(load, start)) {
    std::set<std::string> origins = loads.origins(reservation.id);
    origins.insert(reservation.id);
    for (const std::string& id : origins) {
      const ReservationHistory* origin = capacity.find(id);
      if (origin == nullptr || origin->spans.empty()) return start_of_use(load, read);
      start = std::min(start, unless_older(origin->spans.front().window.from, *origin, loads));
    }
  }
  return start > 0 ? start : start_of_use(load, read);
}

void start_at_latest(WindowSet& covered, const std::vector<Second>& times, Second enough) {
  const Second least = std::clamp<Second>(covered.seconds() / 4, 1, enough);
  for (const Second time : times) {
    if (covered.seconds_in({time, kForever}) >= least) covered = covered.clip({time, kForever});
  }
}

}  // namespace

PlannedTime PlannedTime::of(const analysis::PoolHistory& pool, const WindowSet& read, Second today,
                            const CapacityHistory& capacity, const RoutedLoads& loads) {
  PlannedTime time{read};
  for (const ReservationHistory* reservation : pool.reservations) {
    time.starts.push_back(start_of(*reservation, read, today, capacity, loads));
  }
  if (time.starts.empty()) return time;
  start_at_latest(time.covered, {std::ranges::min(time.starts)}, kEnoughForOldest);
  start_at_latest(time.covered, time.starts, kEnoughForPool);
  return time;
}

}  // namespace slotwise::planner
