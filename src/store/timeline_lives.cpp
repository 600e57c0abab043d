#include "store/timeline_lives.h"

#include <algorithm>

namespace slotwise::store {
namespace {

// Changes alone seldom fill so many minutes in a row.
constexpr Second kUnbrokenRun = kHour;
// At an export's edge, some reservations may have a few more minutes than others.
constexpr Second kRaggedEdge = 5 * kMinute;

}  // namespace

TimelineLives::TimelineLives(const std::vector<const ReservationHistory*>& all,
                             const ReservationHistory& place, const Coverage& coverage) {
  WindowSet in_location;
  for (const ReservationHistory* reservation : all) {
    if (reservation->location != place.location) continue;
    in_location.add(reservation->in_timeline);
    if (reservation->admin_project != place.admin_project) continue;
    for (const Window run : reservation->in_timeline) {
      first_minute_ = std::min(first_minute_, run.from);
      if (run.seconds() >= kUnbrokenRun) every_minute_.add(run);
    }
  }
  // A file's coverage names no admin project, so it vouches only for minutes in which none has
  // rows.
  const WindowSet read =
      coverage.capacity(ViewId::reservations_timeline, place.location, place.admin_project);
  for (const Window silence : in_location.gaps(every_minute_.hull())) {
    if (read.seconds_in(silence) == silence.seconds() && every_minute_.contains(silence.from - 1) &&
        every_minute_.contains(silence.to)) {
      every_minute_.add(silence);
    }
  }
}

bool TimelineLives::shows_creation(const WindowSet& own_minutes) const {
  const Second first = own_minutes.hull().from;
  return first > first_minute_ + kUnbrokenRun || every_minute_.seconds_in({0, first}) > kRaggedEdge;
}

std::vector<Second> TimelineLives::deletions(const WindowSet& own_minutes) const {
  std::vector<Second> times;
  const Window life = own_minutes.hull();
  for (const Window hole : own_minutes.gaps(life)) {
    if (every_minute_.seconds_in(hole) == hole.seconds()) times.push_back(hole.from);
  }
  if (every_minute_.seconds_in({life.to, kForever}) > kRaggedEdge) times.push_back(life.to);
  return times;
}

}  // namespace slotwise::store
