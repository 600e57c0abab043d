#pragma once

#include <string>
#include <vector>

#include "analysis/selection.h"

namespace slotwise::reports {

// For a list of capacity, which belongs to no job.
inline std::vector<std::string> notes_on_job_filters(const analysis::Selection& selection) {
  if (!selection.filters_jobs()) return {};
  return {
      "Filters on projects, users, teams, labels, queries and job types do not apply to this "
      "list."};
}

}  // namespace slotwise::reports
