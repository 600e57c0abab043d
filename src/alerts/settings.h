#pragma once

#include <string>
#include <vector>

#include "alerts/rule.h"

namespace slotwise::alerts {

struct Webhook {
  std::string url;  // empty if there is none. It is a secret: never print it.
  bool is_slack = false;
};

// The configuration's [alerts], with the defaults filled in.
struct Settings {
  // Throws Error for a value that makes no sense. Links lead to `served_at` unless the
  // configuration gives the dashboard's address.
  Settings(const Config& config, std::string_view served_at);

  // Keeps only the rules of these names, unless there are none. Throws UsageError.
  void keep_rules(const std::vector<std::string>& names);

  std::vector<Rule> rules;
  Webhook webhook;
  std::string dashboard_url;  // without a closing slash
};

// Job data older than this says nothing about the present.
Second stale_after(const Config& config);

// No job that has used less is a runaway. Nothing if the rule is off.
std::optional<double> runaway_slot_ms(const Config& config);

}  // namespace slotwise::alerts
