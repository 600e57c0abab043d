#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "alerts/alert.h"

namespace slotwise::alerts {

// What alerting remembers between evaluations, and so across restarts.
struct Journal {
  // Those that are firing, and those that have cleared but still owe a post.
  std::vector<Alert> alerts;
  // By rule and location, the last moment of job data that was judged.
  std::map<std::pair<std::string, std::string>, Second> judged_until;

  static Journal read(store::Connection& connection);
  // Leaves the store alone if it holds this already.
  void save(store::Store& store, const Request& request) const;
};

}  // namespace slotwise::alerts
