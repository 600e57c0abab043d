#pragma once

#include <string>
#include <vector>

#include "ingest/columns.h"

namespace slotwise::ingest {

// What the reports lose for each column that the files of a view lack. `other_job_view` holds the
// columns that the same command read from the other job view, which fill the gaps.
std::vector<std::string> missing_column_notes(const View& view, const ColumnSet& columns,
                                              const ColumnSet& other_job_view);

}  // namespace slotwise::ingest
