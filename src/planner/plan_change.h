#pragma once

#include <string>

#include "analysis/pool_history.h"
#include "output/change.h"
#include "planner/advice.h"

namespace slotwise::planner {

// What must be applied to BigQuery to get from today's settings to the planned ones.
output::Change change_of(Plans plans, const analysis::ProjectOptions& project_options);

// "Commit to 500 slots for one year and resize 2 reservations"; empty if there is nothing to do.
std::string describe(Plans plans, const output::Change& change);

}  // namespace slotwise::planner
