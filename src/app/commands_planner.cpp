#include "app/catalogue.h"
#include "planner/plan.h"
#include "planner/simulate.h"

namespace slotwise::app {

std::vector<Command> planner_commands() {
  constexpr OptionKind kMany = OptionKind::repeated;
  const OptionList simulate_options = {
      {"set", "NAME.OPTION=VALUE",
       "Change a reservation's slot_capacity, autoscale_max_slots, ignore_idle_slots, edition, "
       "max_slots, scaling_mode, group or fluid. Also new/NAME.OPTION=VALUE, "
       "commitment/ID.slot_count=N, commitment/new.slot_count=N, project/ID=RESERVATION|none and "
       "load=FACTOR",
       kMany},
      {"scenario", "FILE", "The same changes from a TOML file", OptionKind::path},
  };
  const OptionList plan_options = {
      {"recent", "", "Without dates, take the reports' last 30 days rather than a year",
       OptionKind::flag},
      {"commit", "TERM", "The commitment that may be bought: none (the default), 1y or 3y"},
      {"max-delay", "[NAME=]LIMIT",
       "How much longer 95% of jobs may take (default 10%); 0 delays no job", kMany},
      {"at", "DATE", "Plan for this date, by which commitments may have ended"},
      {"no-fluid", "", "Do not turn on fluid scaling", OptionKind::flag},
      {"set", "NAME.OPTION=VALUE",
       "Overrule the plan's slot_capacity, autoscale_max_slots, max_slots or fluid", kMany},
      {"assume-complete", "", "Plan although sync did not read every assigned project",
       OptionKind::flag},
      {"brief", "", "Only the settings, the summary and the purchases", OptionKind::flag},
      {"chart", "NAME", "Add this reservation's demand and planned capacity over time"},
      {"format", "FORMAT", "table, csv, json or markdown; ddl or terraform prints the change"},
  };
  return {
      {"simulate", Route::shared,
       "Replay history under other settings; with none, compare the replay with what was charged",
       "simulate --set etl.autoscale_max_slots=500", planner::simulate,
       window_options() + simulate_options + paging_options()},
      {"plan", Route::shared, "Find the cheapest settings that keep delays within a limit",
       "plan --commit 1y --max-delay 10%", planner::plan,
       window_options() + plan_options + paging_options()},
  };
}

}  // namespace slotwise::app
