#include "sim/demand.h"

#include "base/error.h"
#include "sim/autoscaler.h"
#include "sim/validation.h"

namespace slotwise::sim {

const Demand::Minute Demand::kIdle;

Demand::Demand(Window window)
    : window_(window),
      first_(window.from / kMinute),
      minutes_(window.outer(kMinute).seconds() / kMinute),
      peaks_ms_(minutes_.size()) {}

void Demand::add(Second second, int64_t slot_ms) {
  if (slot_ms <= 0) return;
  std::unique_ptr<Minute>& minute = minutes_.at(place(second));
  if (!minute) {
    minute = std::make_unique<Minute>();
    ++busy_minutes_;
  }
  int32_t& sum_ms = minute->slot_ms[second % kMinute];
  if (slot_ms > kMostSlots * kMsPerSlot - sum_ms) {
    throw Error("a reservation uses over {} slots at {}, which is more than can be replayed",
                kMostSlots, format_time(to_micros(second)));
  }
  sum_ms += static_cast<int32_t>(slot_ms);
  peaks_ms_[place(second)] = std::max(peaks_ms_[place(second)], sum_ms);
  peak_ms_ = std::max<int64_t>(peak_ms_, sum_ms);
  total_ms_ += slot_ms;
}

void Demand::count_project(Second second) {
  if (minute_peak_ms(second) == 0) return;
  uint8_t& projects = minutes_[place(second)]->projects[second % kMinute];
  if (projects < UINT8_MAX) ++projects;
}

}  // namespace slotwise::sim
