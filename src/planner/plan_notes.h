#pragma once

#include <string>
#include <vector>

#include "output/change.h"
#include "planner/advice.h"

namespace slotwise::planner {

// What someone must know before acting on this plan.
void add_plan_notes(const analysis::Selection& selection, const PlanOptions& options,
                    const Workload& workload, Plans plans, const output::Change& change,
                    std::vector<std::string>& notes);

}  // namespace slotwise::planner
