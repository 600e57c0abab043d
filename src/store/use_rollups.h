#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "base/time.h"
#include "model/varint.h"

namespace slotwise::store {

// The columns of job_use that some rollup keeps. A rollup on all of them, with labels and the query
// hash, would have nearly a row for each job.
constexpr std::array<std::string_view, 6> kRolledUpColumns{
    "location", "reservation_id", "edition", "project_id", "user_email", "job_type"};

// A table of slot time by UTC day and a few of those columns: period, the keys, slot_ms,
// estimated_slot_ms, and hours, which packs the same two for each hour that had any.
struct UseRollup {
  std::string table;
  std::vector<std::string_view> keys;
};

std::span<const UseRollup> use_rollups();

struct UseSum {
  int64_t slot_ms = 0;
  int64_t estimated_slot_ms = 0;

  void add(const UseSum& more) {
    slot_ms += more.slot_ms;
    estimated_slot_ms += more.estimated_slot_ms;
  }
};
using UseByHour = std::array<UseSum, kDay / kHour>;

inline void pack_hours(const UseByHour& hours, VarintWriter& packed) {
  for (size_t hour = 0; hour < hours.size(); ++hour) {
    if (hours[hour].slot_ms == 0) continue;
    packed.put(hour);
    packed.put(hours[hour].slot_ms);
    packed.put(hours[hour].estimated_slot_ms);
  }
}

// Calls visit(Second hour, UseSum) in time order.
template <typename Visit>
void for_each_hour(std::string_view packed, Second day, Visit visit) {
  for (VarintReader hours(packed); !hours.done();) {
    const Second hour = day + hours.number() * kHour;
    visit(hour, UseSum{hours.number(), hours.number()});
  }
}

}  // namespace slotwise::store
