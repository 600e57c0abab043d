#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/capacity.h"
#include "store/store.h"

namespace slotwise::store {

// RESERVATIONS_TIMELINE wins where it is stored; elsewhere the newest change or snapshot holds.
const CapacityHistory& capacity_history(Reader& reader);

enum class Resolution : uint8_t {
  second,
  quarter_hour,  // cheaper: a span may be the mean over (part of) a quarter of an hour
};

// By reservation ID, the non-zero spans in time order.
using AutoscaleByReservation = std::map<std::string, std::vector<AutoscaleSpan>, std::less<>>;

// The autoscaled slots that BigQuery recorded within `window`. Each minute of the timeline adds up
// to the slot-seconds charged for it. Outside a reservation's `autoscale_recorded` there are none.
AutoscaleByReservation recorded_autoscale(Reader& reader, Window window, Resolution resolution);

}  // namespace slotwise::store
