#include "reports/committed_slots.h"

#include <algorithm>

#include "model/reservation_id.h"
#include "store/commitment_records.h"

namespace slotwise::reports {
Value committed_slots(const analysis::Selection& selection, Second time) {
  if (!store::commitments_were_read(selection.reader())) return {};
  // With no record of a reservation, its edition and so its pool are unknown.
  if (std::ranges::any_of(selection.filters.reservation_ids, [&](const std::string& id) {
        return is_reserved(id) && selection.capacity().find(id) == nullptr;
      })) {
    return {};
  }
  int64_t slots = 0;
  for (const CommitmentSpan& span : selection.capacity().commitments) {
    if (span.window.contains(time) && selection.includes(span.pool)) slots += span.slot_count;
  }
  return slots;
}

void note_assumed_commitments(const analysis::Selection& selection,
                              std::vector<std::string>& notes) {
  if (std::ranges::any_of(selection.capacity().commitments, [&](const CommitmentSpan& span) {
        return span.assumed && !span.window.clip(selection.window).empty();
      })) {
    notes.emplace_back("Only a snapshot gives some commitments: today's stand in for the past.");
  }
}

}  // namespace slotwise::reports
