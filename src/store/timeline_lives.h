#pragma once

#include <vector>

#include "base/window_set.h"

namespace slotwise::store {

// What the missing minutes of one admin project's RESERVATIONS_TIMELINE say. BigQuery lists every
// minute of a reservation's life for 180 days, and before that only the minutes with a change, so
// a missing minute shows a deletion only where the export is seen to list every minute.
class TimelineLives {
 public:
  // The minutes of each of its reservations in one location, and when the view was read there.
  TimelineLives(const std::vector<WindowSet>& minutes_of_each, const WindowSet& read);

  // Whether the timeline had begun before this reservation's first minute.
  bool shows_creation(const WindowSet& own_minutes) const;
  // The ends of its minutes after which it did not exist.
  std::vector<Second> deletions(const WindowSet& own_minutes) const;

 private:
  Second first_minute_ = 0;
  WindowSet every_minute_;  // where a living reservation would have a row
};

}  // namespace slotwise::store
