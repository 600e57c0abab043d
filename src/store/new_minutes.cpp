#include "store/new_minutes.h"

#include "store/sql.h"
#include "store/time_span.h"

namespace slotwise::store {

// It is read before the first row of that location is added.
Window NewMinutes::stored_before(std::string_view location) {
  if (const auto known = stored_before_.find(location); known != stored_before_.end()) {
    return known->second;
  }
  return stored_before_[std::string(location)] = time_span(
             connection_, view_.table, view_.time_field, "location = " + quoted(location));
}

bool NewMinutes::try_add(std::string_view location, const Row& row, Second time) {
  if (stored_before(location).contains(time)) return false;
  const uint32_t reservation = reservations_.number(std::array<std::string_view, 3>{
      location, std::get<std::string>(row[project_]), std::get<std::string>(row[name_])});
  auto added = added_[{reservation, time / kDay}][time % kDay / kMinute];
  if (added) return false;
  added = true;
  table_.add(location).add_values(row).end_row();
  return true;
}

void NewMinutes::wait() {
  table_.finish();
  queue_.wait();
}

}  // namespace slotwise::store
