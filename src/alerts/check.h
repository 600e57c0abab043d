#pragma once

#include <string>
#include <vector>

#include "alerts/alert.h"
#include "alerts/settings.h"

namespace slotwise::alerts {

struct Check {
  std::vector<Alert> alerts;  // those that are firing, or fired or cleared in this check
  bool fired = false;         // one is firing, or came and went since the last check
  std::vector<std::string> notes;
  std::string post_failure;  // why some posts are still owed; empty if none is
};

// Judges the time since the last check, remembers the outcome and posts what is owed.
Check check(store::Store& store, const Request& request, const Settings& settings);

// The `check` command.
Answer run_check(store::Store& store, const Request& request);

}  // namespace slotwise::alerts
