#pragma once

#include <map>
#include <string>
#include <vector>

#include "cost/held_capacity.h"

namespace slotwise::cost {

// How jobs filled one Holding during its Stretch, in slot-seconds.
struct Occupancy {
  double own = 0;        // of its slots, by its own jobs
  double lent = 0;       // of its slots, by other reservations' jobs
  double committed = 0;  // the part of those two that fits in its committed slots
  double borrowed = 0;   // of the pool's other slots, by its own jobs
  double autoscaled = 0;
  double rounding = 0;  // autoscaled slots between the need and the next multiple of 50

  Occupancy& operator+=(const Occupancy& other);
};

struct MeasuredCapacity {
  std::vector<std::vector<Occupancy>> occupancy;  // by stretch and holding
  // By reservation, for each span of its autoscale: the slot-seconds used or lost to rounding.
  std::map<std::string, std::vector<double>, std::less<>> needed_autoscale;
};

// Fits each second's use into baseline, then idle slots, then autoscaled slots. Use beyond them
// all is free. Only seconds with use are visited. `held` must have the resolution of seconds.
MeasuredCapacity measure_occupancy(const analysis::Selection& selection, const HeldCapacity& held);

}  // namespace slotwise::cost
