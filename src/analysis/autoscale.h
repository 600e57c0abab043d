#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/selection.h"
#include "store/capacity_history.h"

namespace slotwise::analysis {

struct Autoscale {
  store::AutoscaleByReservation spans;
  std::vector<std::string> estimated;  // the reservations whose levels come in part from the replay
  std::vector<std::string> sampled;    // and those with minutes that only one reading tells of

  // The spans that end after `time`.
  std::span<const AutoscaleSpan> from(std::string_view reservation_id, Second time) const;
  double slot_seconds(std::string_view reservation_id, Window window) const;
  void add_note(std::vector<std::string>& notes) const;
};

// Every reservation's autoscaled slots within the selection's window: as recorded, and where
// nothing records them, as the replay of its use estimates them. Filters do not apply.
Autoscale read_autoscale(const Selection& selection, store::Resolution resolution);

}  // namespace slotwise::analysis
