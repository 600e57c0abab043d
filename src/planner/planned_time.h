#pragma once

#include <vector>

#include "analysis/pool_history.h"
#include "planner/routed_loads.h"

namespace slotwise::planner {

// The history that stands for a pool as it is today. Time before a reservation's work existed
// would count as idle and thin out its load.
struct PlannedTime {
  WindowSet covered;
  std::vector<Second> starts;  // of each reservation's work; within `covered` only if too young

  static PlannedTime of(const analysis::PoolHistory& pool, const WindowSet& read, Second today,
                        const CapacityHistory& capacity, const RoutedLoads& loads);
};

// A reservation that is first used this late may not have existed before.
constexpr Second kLongSilence = 7 * kDay;

}  // namespace slotwise::planner
