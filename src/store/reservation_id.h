#pragma once

namespace slotwise::store {

// The capacity views name a reservation by its parts. This joins them as the job views do.
constexpr const char* kReservationIdSql =
    "concat(project_id, ':', location, '.', reservation_name)";

}  // namespace slotwise::store
