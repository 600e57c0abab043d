#include "reports/committed_slots.h"

#include <algorithm>

#include "store/commitment_records.h"

namespace slotwise::reports {
Value committed_slots(const analysis::Selection& selection, Second time) {
  if (!store::commitments_were_read(selection.reader())) return {};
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
