#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/varint.h"
#include "store/demand.h"

namespace slotwise::store {

// The `seconds` column of demand_hours. For each second: a header (its distance from the one
// before, whether its job counts differ from that one's), its slot-ms, then perhaps the counts.
inline std::string pack_demand(Second hour, std::span<const DemandSecond> seconds) {
  std::string packed;
  DemandSecond previous{hour};
  for (const DemandSecond& demand : seconds) {
    const bool counts_differ = demand.running_jobs != previous.running_jobs ||
                               demand.pending_jobs != previous.pending_jobs;
    put_varint(packed, (demand.second - previous.second) << 1 | (counts_differ ? 1 : 0));
    put_varint(packed, demand.slot_ms);
    if (counts_differ) {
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
    const int64_t header = reader.number();
    demand.second += header >> 1;
    demand.slot_ms = reader.number();
    if ((header & 1) != 0) {
      demand.running_jobs = static_cast<int32_t>(reader.number());
      demand.pending_jobs = static_cast<int32_t>(reader.number());
    }
    if (window.contains(demand.second)) seconds.push_back(demand);
  }
}

}  // namespace slotwise::store
