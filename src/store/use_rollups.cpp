#include "store/use_rollups.h"

namespace slotwise::store {

std::span<const UseRollup> use_rollups() {
  static const std::vector<UseRollup> rollups = [] {
    const std::vector<std::pair<std::string, std::vector<std::string>>> kinds = {
        {"reservation", {"location", "reservation_id", "edition", "job_type"}},
        {"project", {"location", "project_id"}},
        {"user", {"location", "user_email"}},
    };
    std::vector<UseRollup> all;
    for (const auto& [name, keys] : kinds) {
      all.push_back({"use_hours_by_" + name, kHour, keys, "use_rows"});
      all.push_back({"use_days_by_" + name, kDay, keys, "use_hours_by_" + name});
    }
    return all;
  }();
  return rollups;
}

}  // namespace slotwise::store
