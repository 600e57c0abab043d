#pragma once

#include "model/job.h"

namespace slotwise {

// Seconds in a row, within a quarter of an hour, in which a job has one state and one rate of use.
// Each takes `slot_ms`, and one more whenever the rate's fractions add up to a whole.
struct SteadySeconds {
  Window window;
  JobState state = JobState::unknown;
  int64_t slot_ms = 0;
  uint64_t fraction = 0;
  uint64_t carried = 0;      // from before the first second
  uint64_t denominator = 1;  // of both

  // That of the first second, and then of each next one.
  int64_t take_slot_ms() {
    carried += fraction;
    const bool is_whole = carried >= denominator;
    carried = is_whole ? carried - denominator : carried;
    return slot_ms + (is_whole ? 1 : 0);
  }

  int64_t total_slot_ms() const {
    const int64_t whole = slot_ms * window.seconds();
    if (fraction == 0) return whole;
    return whole + static_cast<int64_t>((carried + fraction * window.seconds()) / denominator);
  }
};

}  // namespace slotwise
