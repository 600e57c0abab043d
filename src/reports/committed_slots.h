#pragma once

#include "analysis/selection.h"

namespace slotwise::reports {

// The slots committed in the selected pools at a moment. Null if no commitment view was ever read.
Value committed_slots(const analysis::Selection& selection, Second time);

// Adds a note if a snapshot stands in for the window's commitments.
void note_assumed_commitments(const analysis::Selection& selection,
                              std::vector<std::string>& notes);

}  // namespace slotwise::reports
