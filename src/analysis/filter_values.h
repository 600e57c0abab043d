#pragma once

#include <algorithm>

#include "analysis/selection.h"

// What the values of a selection's filters pick.
namespace slotwise::analysis {

// A filter with no values lets everything through.
inline bool allows(const std::vector<std::string>& filter, std::string_view value) {
  return filter.empty() || std::ranges::contains(filter, value);
}

// Of the locations whose jobs were ever read, those that the selection allows.
std::vector<std::string> selected_job_locations(const Selection& selection);

// A mistyped name would otherwise pass for a project or a user that ran nothing.
void note_unmatched_filters(const Selection& selection, std::vector<std::string>& notes);

// SQL for the value of one label, from the column `labels`.
std::string label_sql(std::string_view key);

}  // namespace slotwise::analysis
