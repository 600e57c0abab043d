#include "model/capacity.h"

#include <algorithm>

namespace slotwise {

int64_t ReservationSettings::most_autoscaled_slots() const {
  if (scaling_mode.empty()) return autoscale_max_slots;
  return scaling_mode == "IDLE_SLOTS_ONLY" ? 0 : std::max<int64_t>(0, max_slots - slot_capacity);
}

const ReservationSettings* ReservationHistory::settings_at(Second time) const {
  const auto span = std::ranges::upper_bound(
      spans, time, {}, [](const SettingSpan& candidate) { return candidate.window.to; });
  return span != spans.end() && span->window.contains(time) ? &span->settings : nullptr;
}

const ReservationHistory* CapacityHistory::find(std::string_view reservation_id) const {
  const auto found =
      std::ranges::lower_bound(reservations, reservation_id, {}, &ReservationHistory::id);
  return found != reservations.end() && found->id == reservation_id ? &*found : nullptr;
}

int64_t CapacityHistory::committed_slots(const Pool& pool, Second time) const {
  int64_t slots = 0;
  for (const CommitmentSpan& span : commitments) {
    if (span.window.contains(time) && span.pool == pool) slots += span.slot_count;
  }
  return slots;
}

std::vector<Window> CapacityHistory::steady_stretches(Window window) const {
  std::vector<Second> cuts{window.to};
  const auto cut_around = [&](Window span) {
    for (const Second time : {span.from, span.to}) {
      if (window.contains(time)) cuts.push_back(time);
    }
  };
  for (const ReservationHistory& reservation : reservations) {
    for (const SettingSpan& span : reservation.spans) cut_around(span.window);
  }
  for (const CommitmentSpan& span : commitments) cut_around(span.window);
  std::ranges::sort(cuts);

  std::vector<Window> stretches;
  for (const Second cut : cuts) {
    if (cut <= window.from) continue;
    stretches.push_back({window.from, cut});
    window.from = cut;
  }
  return stretches;
}

}  // namespace slotwise
