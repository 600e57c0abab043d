#pragma once

#include <string>
#include <vector>

#include "output/change.h"
#include "planner/advice.h"

namespace slotwise::planner {

struct PlanNotes {
  std::vector<std::string> warnings;  // what someone must know before acting on the plan
  std::vector<std::string> details;
};

// `renewals` is empty where that advice was not asked for.
void add_plan_notes(const analysis::Selection& selection, const cost::Prices& prices,
                    const RoutedLoads& loads, Plans plans, const output::Change& change,
                    const Table& renewals, PlanNotes& notes);

}  // namespace slotwise::planner
