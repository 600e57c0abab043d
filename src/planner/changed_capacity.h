#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/pool_history.h"
#include "analysis/selection.h"
#include "planner/scenario.h"

namespace slotwise::planner {

// The capacity views as they would have been under a scenario. A setting holds for all the time
// in which its reservation existed; those that the scenario does not name change as they did.
class ChangedCapacity {
 public:
  // Throws UsageError, with the reason, for what BigQuery would refuse.
  ChangedCapacity(const analysis::Selection& selection, const Scenario& scenario);

  CapacityHistory history;
  std::set<std::string> fluid_ids;
  std::vector<std::string> notes;

  std::string resolve(const std::string& name) const;  // to a full ID, new reservations included

 private:
  Pool only_pool(const std::map<std::string, std::string>& given, std::string_view remedy) const;
  void add_reservation(const std::string& id);
  void change_reservation(const std::string& id, const std::map<std::string, std::string>& options);
  void change_commitment(const std::string& id, const std::map<std::string, std::string>& options);
  void validate(const ReservationHistory& reservation, const SettingSpan& span);

  const analysis::Selection* selection_;
  analysis::ProjectOptions project_options_;
  std::map<std::string, std::string> new_ids_;  // by name and by ID
};

}  // namespace slotwise::planner
