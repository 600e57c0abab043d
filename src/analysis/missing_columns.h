#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/selection.h"
#include "store/file_scope.h"

namespace slotwise::analysis {

// The part of selection.covered(location) that some source read with one of store::kTrackedColumns.
WindowSet covered_with(const Selection& selection, std::string_view column,
                       std::string_view location = {});
// The same, for what a reservation's use needs: slot time and reservation IDs.
WindowSet covered_for_reservations(const Selection& selection, std::string_view location);

// SQL for the rows of job_counts that were read only without error_result; empty if there are none.
std::string outcome_unknown_sql(const Selection& selection);

void note_unknown_use(const Selection& selection, std::vector<std::string>& notes);
void note_unknown_errors(const Selection& selection, std::vector<std::string>& notes);

}  // namespace slotwise::analysis
