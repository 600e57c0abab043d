#pragma once

#include <map>

#include "demo/organization.h"
#include "demo/scheduler.h"
#include "store/writer.h"

namespace slotwise::demo {

// Writes the organization as the seven capacity views would show it.
class CapacityViews {
 public:
  CapacityViews(store::Writer& writer, const Organization& organization)
      : writer_(writer), organization_(organization) {}

  void add_minute(const Reservation& reservation, Window minute, const MinuteLevels& levels);
  // The changes, and the snapshots as of the last minute that was added.
  void add_settings();

 private:
  // Kept from minute to minute, because little of it changes.
  struct LastMinute {
    const ReservationSettings* settings = nullptr;
    int64_t autoscale_slots = 0;
    Row row;
  };

  void add_reservation(const Reservation& reservation);
  void add_commitment(const Commitment& commitment);
  void add_assignment(const Assignment& assignment);

  store::Writer& writer_;
  const Organization& organization_;
  std::map<const Reservation*, LastMinute> last_minutes_;
};

}  // namespace slotwise::demo
