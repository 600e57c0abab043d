#include "store/use_rollups.h"

namespace slotwise::store {

std::span<const UseRollup> use_rollups() {
  static const std::vector<UseRollup> rollups{
      {"use_by_reservation", {"location", "reservation_id", "edition", "job_type"}},
      {"use_by_project", {"location", "project_id"}},
      {"use_by_user", {"location", "user_email"}},
  };
  return rollups;
}

}  // namespace slotwise::store
