#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "alerts/rule.h"

namespace slotwise::alerts {

// One firing of one rule for one subject.
struct Alert {
  std::string rule;
  std::string subject;
  std::string location;
  Second fired_at = 0;
  std::optional<Second> cleared_at;
  Evidence evidence;  // as of its firing
  bool firing_posted = false;

  std::string id() const;  // the same in its two posts, and in any repeat of them
};

// By location, the moments to judge a rule at. A rule with another clock has the empty location.
using Moments = std::map<std::string, Window>;

// Follows a rule through `moments`: adds the alerts that it fires, and clears those that end.
// A location without moments is left as it is.
void follow(const Rule& rule, const analysis::Selection& everything, const Moments& moments,
            std::vector<Alert>& alerts);

}  // namespace slotwise::alerts
