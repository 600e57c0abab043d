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

// Names the commitments that are set to renew with more slots than pay.
void add_renewal_notes(const Table& renewals, std::vector<std::string>& notes);

}  // namespace slotwise::planner
