#include "store/capacity_events.h"

#include <fmt/format.h>

#include "store/sql.h"

namespace slotwise::store {
namespace {

const View& snapshot_view_of(ViewId changes) {
  switch (changes) {
    case ViewId::reservation_changes:
      return view(ViewId::reservations);
    case ViewId::capacity_commitment_changes:
      return view(ViewId::capacity_commitments);
    default:
      return view(ViewId::assignments);
  }
}

}  // namespace

std::string capacity_events_sql(ViewId changes) {
  const View& snapshots = snapshot_view_of(changes);
  return sql_file("store/capacity_events", {{"log", std::string(view(changes).table)},
                                            {"snapshots", std::string(snapshots.table)},
                                            {"view", quoted(snapshots.name)},
                                            {"object", std::string(snapshots.object_field)}});
}

std::string current_objects_sql(ViewId changes) {
  return fmt::format(
      "SELECT * FROM ({}) QUALIFY position = max(position) OVER (PARTITION BY location, "
      "project_id, {}) AND coalesce(action, '') NOT IN ('DELETE', 'ABSENT')",
      capacity_events_sql(changes), view(changes).object_field);
}

std::string live_commitments_sql(Micros now) {
  return sql_file("store/live_commitments",
                  {{"current", current_objects_sql(ViewId::capacity_commitment_changes)},
                   {"now", literal(Time{now})}});
}

}  // namespace slotwise::store
