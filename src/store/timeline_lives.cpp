#include "store/timeline_lives.h"

namespace slotwise::store {
namespace {

// Changes alone seldom fill so many minutes in a row.
constexpr Second kUnbrokenRun = kHour;
// At an export's edge, some reservations may have a few more minutes than others.
constexpr Second kRaggedEdge = 5 * kMinute;

}  // namespace

TimelineLives::TimelineLives(const std::vector<WindowSet>& minutes_of_each, const WindowSet& read) {
  WindowSet listed;
  for (const WindowSet& minutes : minutes_of_each) {
    listed.add(minutes);
    for (const Window run : minutes) {
      if (run.seconds() >= kUnbrokenRun) every_minute_.add(run);
    }
  }
  first_minute_ = listed.hull().from;
  for (const Window silence : listed.gaps(every_minute_.hull())) {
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
