#include "sim/demand.h"

#include <utility>

#include "base/error.h"
#include "sim/autoscaler.h"
#include "sim/validation.h"

namespace slotwise::sim {

const Demand::Minute Demand::kIdle;

Demand::Demand(Window window)
    : window_(window),
      first_(window.from / kMinute),
      peaks_ms_(window.outer(kMinute).seconds() / kMinute),
      indexes_(peaks_ms_.size()) {}

void Demand::add(Second second, int64_t slot_ms) {
  if (slot_ms <= 0) return;
  if (peaks_ms_.at(place(second)) == 0) {
    indexes_[place(second)] = minutes_.size();
    minutes_.emplace_back();
  }
  Minute& minute = minutes_[indexes_[place(second)]];
  int32_t& sum_ms = minute.slot_ms[second % kMinute];
  if (slot_ms > kMostSlots * kMsPerSlot - sum_ms) {
    throw Error("a reservation uses over {} slots at {}, which is more than can be replayed",
                kMostSlots, format_time(to_micros(second)));
  }
  sum_ms += static_cast<int32_t>(slot_ms);
  minute.busy |= uint64_t{1} << second % kMinute;
  minute.total_ms += slot_ms;
  peaks_ms_[place(second)] = std::max(peaks_ms_[place(second)], sum_ms);
  peak_ms_ = std::max<int64_t>(peak_ms_, sum_ms);
  total_ms_ += slot_ms;
}

void Demand::count_project(Second second) {
  if (minute_peak_ms(second) == 0) return;
  uint8_t& projects = minutes_[indexes_[place(second)]].projects[second % kMinute];
  if (projects < UINT8_MAX) ++projects;
}

void Demand::mark_minutes_above(int64_t slot_ms, Second from, std::span<uint8_t> marks) const {
  if (peak_ms_ <= slot_ms) return;
  const size_t offset = place(from);  // wraps around if it is before the window
  const std::span peaks_ms(peaks_ms_);
  for (size_t i = 0; i < marks.size(); ++i) {
    if (offset + i < peaks_ms.size() && peaks_ms[offset + i] > slot_ms) marks[i] = 1;
  }
}

void Demand::sort() {
  std::vector<Minute> sorted;
  sorted.reserve(minutes_.size());
  for (size_t i = 0; i < indexes_.size(); ++i) {
    if (peaks_ms_[i] > 0) sorted.push_back(minutes_[std::exchange(indexes_[i], sorted.size())]);
  }
  minutes_ = std::move(sorted);
}

}  // namespace slotwise::sim
