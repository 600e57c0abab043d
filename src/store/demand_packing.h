#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/varint.h"
#include "store/demand.h"

namespace slotwise::store {

// The `seconds` column of demand_hours. For each second: the change in slot-ms with a flag and, if
// flagged, its distance from the second before and its two job counts. Most seconds follow one with
// the same counts and need none.
[[gnu::flatten]] inline void pack_demand(Second hour, std::span<const DemandSecond> seconds,
                                         VarintWriter& packed) {
  packed.write(seconds.size() * 4 * kLongestVarint, [&](VarintCursor& out) {
    const DemandSecond before_first{hour};
    const DemandSecond* previous = &before_first;
    for (const DemandSecond& demand : seconds) {
      const bool has_header = ((demand.second ^ (previous->second + 1)) |
                               (demand.running_jobs ^ previous->running_jobs) |
                               (demand.pending_jobs ^ previous->pending_jobs)) != 0;
      out.put(zigzag(demand.slot_ms - previous->slot_ms) << 1 | (has_header ? 1 : 0));
      if (has_header) {
        out.put(demand.second - previous->second);
        out.put(demand.running_jobs);
        out.put(demand.pending_jobs);
      }
      previous = &demand;
    }
  });
}

// `room` holds an hour of seconds. Returns those of them that lie in the window.
inline std::span<const DemandSecond> unpack_demand(Second hour, std::string_view packed,
                                                   Window window, std::span<DemandSecond> room) {
  auto next = room.begin();
  Second second = hour;
  int64_t slot_ms = 0;
  int32_t running_jobs = 0;
  int32_t pending_jobs = 0;
  for (VarintReader reader(packed); !reader.done() && next != room.end();) {
    const uint64_t flagged = reader.bits();
    slot_ms = after_change(slot_ms, flagged >> 1);
    if ((flagged & 1) != 0) {
      second += reader.number();
      running_jobs = static_cast<int32_t>(reader.number());
      pending_jobs = static_cast<int32_t>(reader.number());
    } else {
      ++second;
    }
    *next = {second, slot_ms, running_jobs, pending_jobs};
    next += window.contains(second) ? 1 : 0;
  }
  return {room.begin(), next};
}

}  // namespace slotwise::store
