#pragma once

#include <vector>

#include "model/capacity.h"
#include "store/database.h"

namespace slotwise::store {

// From the changes, the snapshots and the timeline together, by ID.
std::vector<ReservationHistory> read_reservation_histories(Connection& connection);

std::string pool_edition(std::string_view edition);  // legacy capacity behaves as Enterprise

}  // namespace slotwise::store
