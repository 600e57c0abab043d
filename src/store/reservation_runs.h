#pragma once

#include "store/database.h"

namespace slotwise::store {

// Makes reservation_runs agree with reservation_minutes for some whole UTC days.
void rebuild_reservation_runs(Connection& connection, Window days);

}  // namespace slotwise::store
