#include "store/job_demand.h"

#include <algorithm>

#include "store/job_seconds.h"

namespace slotwise::store {

void JobDemand::add(Second period, uint32_t reservation_number, std::string_view edition,
                    std::string_view packed_seconds) {
  const Second hour = floor_to(period, kHour);
  Rows& rows = hours_[hour][reservation_number];
  if (edition > rows.edition) rows.edition = edition;
  rows.packed.put(period - hour);
  rows.packed.put_text(packed_seconds);
}

[[gnu::flatten]] std::span<const DemandSecond> JobDemand::sum(Second hour, const Rows& rows,
                                                              Window window) {
  window = window.clip({hour, hour + kHour});
  const auto add_use = [](DemandSecond& demand, int64_t slot_ms, JobState state) {
    demand.slot_ms += slot_ms;
    demand.running_jobs += state == JobState::running ? 1 : 0;
    demand.pending_jobs += state == JobState::pending ? 1 : 0;
  };
  const auto add_second = [&](const JobSecond& used) {
    if (window.contains(used.second) && (used.slot_ms != 0 || used.state != JobState::done))
      add_use(sum_.at(used.second), used.slot_ms, used.state);
  };
  const auto add_steady = [&](SteadySeconds steady) {
    if (window.clip(steady.window) != steady.window) return for_each_job_second(steady, add_second);
    for (DemandSecond& demand : sum_.in(steady.window)) {
      add_use(demand, steady.take_slot_ms(), steady.state);
    }
  };
  for (VarintReader packed(rows.packed.bytes()); !packed.done();) {
    const Second period = hour + packed.number();
    unpack_job_seconds(packed.text(), period, add_second, add_steady);
  }
  auto next = room_.begin();
  sum_.drain([&](const DemandSecond& demand) { *next++ = demand; });
  return {room_.begin(), next};
}

void JobDemand::drain(Second end, Window window, const DemandVisitor& visit) {
  for (; !hours_.empty() && hours_.begin()->first < end; hours_.erase(hours_.begin())) {
    const Second hour = hours_.begin()->first;
    auto reservations = std::move(hours_.begin()->second).extract();
    std::ranges::sort(reservations, std::ranges::lexicographical_compare,
                      [&](const auto& entry) { return reservations_.key(entry.first); });
    for (const auto& [number, rows] : reservations) {
      const auto seconds = sum(hour, rows, window);
      const Key key = reservations_.key(number);
      if (!seconds.empty()) visit({hour, key[0], key[1], rows.edition, seconds});
    }
  }
}

}  // namespace slotwise::store
