#pragma once

#include "store/database.h"

namespace slotwise::store {

// Lets SQL read the packed columns:
//   job_seconds(seconds, period) gives a list of [second, slot_ms, state, runnable units or -1];
//   capacity_seconds(per_second_details) gives a list of lists in CapacitySecond's order, with -1
//   for null.
void register_functions(Connection& connection);

}  // namespace slotwise::store
