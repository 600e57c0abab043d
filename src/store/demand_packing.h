#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/varint.h"
#include "store/demand.h"

namespace slotwise::store {

// The `seconds` column of demand_hours. For each second: its slot-ms with a flag and, if flagged,
// its distance from the second before and its two job counts. Most seconds follow one with the
// same counts and need none.
inline std::string pack_demand(Second hour, std::span<const DemandSecond> seconds) {
  std::string packed;
  DemandSecond previous{hour};
  for (const DemandSecond& demand : seconds) {
    const bool has_header = demand.second != previous.second + 1 ||
                            demand.running_jobs != previous.running_jobs ||
                            demand.pending_jobs != previous.pending_jobs;
    put_varint(packed, demand.slot_ms << 1 | (has_header ? 1 : 0));
    if (has_header) {
      put_varint(packed, demand.second - previous.second);
      put_varint(packed, demand.running_jobs);
      put_varint(packed, demand.pending_jobs);
    }
    previous = demand;
  }
  return packed;
}

inline void unpack_demand(Second hour, std::string_view packed, Window window,
                          std::vector<DemandSecond>& seconds) {
  seconds.clear();
  DemandSecond demand{hour};
  for (VarintReader reader(packed); !reader.done();) {
    const int64_t flagged = reader.number();
    const bool has_header = (flagged & 1) != 0;
    demand.slot_ms = flagged >> 1;
    demand.second += has_header ? reader.number() : 1;
    if (has_header) {
      demand.running_jobs = static_cast<int32_t>(reader.number());
      demand.pending_jobs = static_cast<int32_t>(reader.number());
    }
    if (window.contains(demand.second)) seconds.push_back(demand);
  }
}

}  // namespace slotwise::store
