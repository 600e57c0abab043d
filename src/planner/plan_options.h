#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/request.h"
#include "base/zone.h"
#include "planner/commitments.h"
#include "planner/scenario.h"
#include "store/store.h"

namespace slotwise::planner {

// What the user asks of a plan. Reservations are named by their full IDs.
struct PlanOptions {
  const CommitmentTerm* commit = nullptr;  // the term that may be bought, if any
  double max_delay = 0.1;
  std::map<std::string, double> max_delay_by_reservation;
  Second today = 0;  // when the settings and commitments that the plan starts from hold
  Second at = 0;     // when the plan is to hold
  bool may_turn_on_fluid = true;
  Overrides adjustments;  // laid over the best sizes found

  static PlanOptions of(store::Reader& reader, const Request& request, const Zone& zone);
  std::vector<double> frontier_limits() const;  // rising, with max_delay among them
};

}  // namespace slotwise::planner
