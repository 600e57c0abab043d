#include "analysis/quarter_shares.h"

#include <utility>

#include "store/demand.h"

namespace slotwise::analysis {

QuarterShares::QuarterShares(store::Connection& connection, const Buckets& buckets, Window window) {
  BucketCursor cursor(buckets);
  const auto add_hour = [&](const store::DemandHour& hour) {
    const std::string place = std::string(hour.location).append(hour.reservation_id);
    for (const store::DemandSecond& demand : hour.seconds) {
      Quarter& quarter = quarters_[{floor_to(demand.second, kQuarterHour), place}];
      quarter.slot_ms += demand.slot_ms;
      if (!window.contains(demand.second)) continue;
      const Second start = buckets[cursor.index(demand.second)].from;
      if (quarter.parts.empty() || quarter.parts.back().first != start)
        quarter.parts.emplace_back(start, 0);
      quarter.parts.back().second += demand.slot_ms;
    }
  };
  store::scan_demand(connection, window.outer(kQuarterHour), "is_kept(location, period)", add_hour);
}

std::vector<std::pair<Second, int64_t>> QuarterShares::split(Second quarter, std::string_view place,
                                                             int64_t slot_ms) {
  Quarter& whole = quarters_[{quarter, std::string(place)}];
  if (whole.slot_ms == 0) return {};
  // Rounding the running total, not each row, loses no millisecond.
  const int64_t before = std::exchange(whole.split_slot_ms, whole.split_slot_ms + slot_ms);
  std::vector<std::pair<Second, int64_t>> parts = whole.parts;
  for (auto& [time, part] : parts) {
    const auto up_to = [&](int64_t total) {
      return static_cast<__int128>(part) * total / whole.slot_ms;
    };
    part = static_cast<int64_t>(up_to(whole.split_slot_ms) - up_to(before));
  }
  return parts;
}

}  // namespace slotwise::analysis
