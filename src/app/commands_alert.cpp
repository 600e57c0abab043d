#include "alerts/check.h"
#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> alert_commands() {
  const OptionList options = {
      {"rule", "NAME",
       "Only this rule: ceiling, queue, runaway, errors, budget, commitment or stale",
       OptionKind::repeated},
      {"dry-run", "", "Post nothing and remember nothing", OptionKind::flag},
      {"replay", "", "Show when the rules would have fired; any window option implies it",
       OptionKind::flag},
  };
  return {
      {"check", Route::cli_only,
       "Evaluate the alert rules and post to the webhook; exit 3 if one fires",
       "check --rule ceiling --last 30d", alerts::run_check,
       options + window_options() + paging_options()},
  };
}

}  // namespace slotwise::app
