#pragma once

#include <string>

#include "base/time.h"
#include "model/views.h"

namespace slotwise::store {

// SQL for everything known of one kind of object, given as its change view: the changes, the
// snapshots' rows (action SNAPSHOT) and its absence from later snapshots (action ABSENT). The
// columns are those of both views, `location`, and `position`, which orders each object's events.
std::string capacity_events_sql(ViewId changes);

// SQL for the latest event of each object that still exists.
std::string current_objects_sql(ViewId changes);

// The same for commitments, without those that failed or that had expired by `now`.
std::string live_commitments_sql(Micros now);

}  // namespace slotwise::store
