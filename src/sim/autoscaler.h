#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.h"

namespace slotwise::sim {

constexpr int64_t kSlotStep = 50;     // of baselines, maxima, commitments and autoscaling
constexpr int64_t kMsPerSlot = 1000;  // one slot gives this many slot-ms each second
// A level may drop only when more than this has passed since it rose, so a lone burst is billed
// for 61 seconds, as in Google's own example.
constexpr Second kHoldSeconds = 60;

constexpr Second hold_seconds(bool fluid) { return fluid ? -1 : kHoldSeconds; }

// The multiple of 50 slots that serves `slot_ms`, which is not negative, in one second.
constexpr int64_t slots_to_serve(int64_t slot_ms) {
  constexpr uint64_t kStepMs = kSlotStep * kMsPerSlot;
  return static_cast<int64_t>((static_cast<uint64_t>(slot_ms) + kStepMs - 1) / kStepMs) * kSlotStep;
}

namespace scalar {
// Named as in Highway, so that the rule reads the same for both.
constexpr int64_t IfThenElse(bool condition, int64_t yes, int64_t no) {
  return condition ? yes : no;
}
constexpr int64_t Max(int64_t a, int64_t b) { return std::max(a, b); }
#include "sim/autoscaler_rule.inc"
}  // namespace scalar

// The autoscaled slots of one reservation. Seconds may be skipped while the level is 0.
class Autoscaler {
 public:
  // `unmet_ms` is the demand that baseline and idle slots leave. Returns the slots billed.
  int64_t step(Second now, int64_t unmet_ms, int64_t max_slots, bool fluid) {
    scalar::follow_demand(std::min(max_slots, slots_to_serve(unmet_ms)), now, hold_seconds(fluid),
                          level_, held_until_);
    level_ = std::min(level_, max_slots);
    return level_;
  }

  int64_t level() const { return level_; }

 private:
  int64_t level_ = 0;
  Second held_until_ = 0;
};

}  // namespace slotwise::sim
