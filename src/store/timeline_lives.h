#pragma once

#include <vector>

#include "model/capacity.h"
#include "store/coverage.h"

namespace slotwise::store {

// What the missing minutes of one admin project's RESERVATIONS_TIMELINE say. BigQuery lists every
// minute of a reservation's life for 180 days, and before that only the minutes with a change, so
// a missing minute shows a deletion only where the export is seen to list every minute.
class TimelineLives {
 public:
  // `place` is any reservation of the admin project and location.
  TimelineLives(const std::vector<const ReservationHistory*>& all, const ReservationHistory& place,
                const Coverage& coverage);

  // Whether the timeline had begun before this reservation's first minute.
  bool shows_creation(const WindowSet& own_minutes) const;
  // The ends of its minutes after which it did not exist.
  std::vector<Second> deletions(const WindowSet& own_minutes) const;

 private:
  Second first_minute_ = kForever;
  WindowSet every_minute_;  // where a living reservation would have a row
};

}  // namespace slotwise::store
