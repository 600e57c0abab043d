#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/buckets.h"
#include "analysis/selection.h"
#include "store/demand.h"

namespace slotwise::analysis {

// The selection's demand within `window`, second by second, for each reservation and hour in
// time order. The visitor may not query the store.
void scan_demand(const Selection& selection, Window window, const store::DemandVisitor& visit);

struct Load {
  int64_t slot_ms = 0;
  // The highest in any one second.
  int64_t peak_slot_ms = 0;
  int64_t peak_running_jobs = 0;
  int64_t peak_pending_jobs = 0;
};

// A Load for each bucket, by reservation ID. On-demand is the empty ID.
using LoadByReservation = std::map<std::string, std::vector<Load>, std::less<>>;
LoadByReservation read_load(const Selection& selection, const Buckets& buckets);

// For each bucket, the highest per-second sum over everything selected.
std::vector<int64_t> read_peak_slot_ms(const Selection& selection, const Buckets& buckets);

// That over the whole window, in slots, if it is known.
std::optional<double> read_peak_slots(const Selection& selection);

}  // namespace slotwise::analysis
