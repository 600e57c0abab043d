#pragma once

#include <vector>

#include "analysis/pool_history.h"
#include "planner/workload.h"

namespace slotwise::planner {

// The history that stands for a pool as it is today. Time before a reservation existed, or before
// it took over the work of a deleted one, would count as idle and thin out its load.
struct PlannedTime {
  WindowSet covered;
  std::vector<Second> starts;  // of each reservation; within `covered` only if it is too young

  static PlannedTime of(const analysis::PoolHistory& pool, const WindowSet& read, Second today,
                        const CapacityHistory& capacity, const Workload& workload);
};

}  // namespace slotwise::planner
