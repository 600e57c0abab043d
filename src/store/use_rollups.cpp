#include "store/use_rollups.h"

namespace slotwise::store {

std::span<const UseRollup> use_rollups() {
  static const std::vector<UseRollup> rollups = [] {
    using Key = std::pair<std::string, std::string_view UseKeys::*>;
    const Key location{"location", &UseKeys::location};
    const std::vector<std::pair<std::string, std::vector<Key>>> kinds = {
        {"reservation",
         {location,
          {"reservation_id", &UseKeys::reservation_id},
          {"edition", &UseKeys::edition},
          {"job_type", &UseKeys::job_type}}},
        {"project", {location, {"project_id", &UseKeys::project_id}}},
        {"user", {location, {"user_email", &UseKeys::user_email}}},
    };
    std::vector<UseRollup> all;
    for (const auto& [name, keys] : kinds) {
      UseRollup hourly{.table = "use_hours_by_" + name, .grain = kHour, .summed_from = "use_rows"};
      for (const auto& [column, member] : keys) {
        hourly.keys.push_back(column);
        hourly.members.push_back(member);
      }
      all.push_back(hourly);
      all.push_back({"use_days_by_" + name, kDay, hourly.keys, hourly.members, hourly.table});
    }
    return all;
  }();
  return rollups;
}

}  // namespace slotwise::store
