#pragma once

#include <string>
#include <vector>

#include "cost/held_capacity.h"

namespace slotwise::cost {

// A timeline minute without seconds tells only a mean level, which would leave a burst unserved.
// Moves its charge to the seconds whose use needed it, and keeps the minute's total. Returns the
// reservations that have such minutes.
std::vector<std::string> place_coarse_minutes(const analysis::Selection& selection,
                                              HeldCapacity& held);

}  // namespace slotwise::cost
