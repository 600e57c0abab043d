#pragma once

#include <map>
#include <string>
#include <utility>

#include "analysis/selection.h"
#include "cost/money.h"
#include "cost/prices.h"

namespace slotwise::planner {

// What a project's queries in the window cost on demand.
struct OnDemandCost {
  cost::Money charged;   // those that ran on demand
  cost::Money if_moved;  // those that ran in reservations; unpriced if their bytes are unknown
};

using LocatedProject = std::pair<std::string, std::string>;  // location, project ID

std::map<LocatedProject, OnDemandCost> read_on_demand_costs(const analysis::Selection& selection,
                                                            const cost::Prices& prices);

}  // namespace slotwise::planner
