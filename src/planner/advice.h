#pragma once

#include <span>

#include "base/table.h"
#include "planner/on_demand_costs.h"
#include "planner/pool_plan.h"
#include "planner/routed_loads.h"

namespace slotwise::planner {

// The tables that stand beside a plan. Their costs are for all pools together.
using Plans = std::span<const PoolPlan>;

// What each change saves when they are made in turn. The rows add up to the plan's saving.
Table savings_table(Plans plans);

// The best plan under each of several delay limits.
Table frontier_table(Plans plans, const PlanOptions& options);

// Today's sizes and the planned ones, if every job used 30% fewer or more slots.
Table growth_table(Plans plans);

// For each commitment: when to decide, the slots worth keeping, and its pool's cost under each
// choice once it has ended.
Table renewals_table(Plans plans);

// The best plan with no purchase, with slot commitments and with spend-based discounts.
Table commitment_options_table(Plans plans, const cost::Prices& prices);

// For each project, what it adds to the cost of the reservations against its cost on demand.
Table projects_table(Plans plans, const RoutedLoads& loads, const analysis::Selection& selection,
                     const cost::Prices& prices, const PlanOptions& options);

// One reservation's demand and planned capacity over time.
Table capacity_series(const PoolPlan& plan, size_t place);

}  // namespace slotwise::planner
