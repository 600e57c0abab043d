#pragma once

#include "bigquery/reads.h"
#include "store/usual_runs.h"

namespace slotwise::bigquery {

// For the heavy jobs in use within `window` whose usual runs may lie in summaries and are unread.
std::vector<Read> reads_of_usual_runs(store::Reader& reader, const Settings& settings,
                                      const ViewAddress& jobs, Window window);

// Stores a row of such a read.
void keep_usual_runs(store::Writer& writer, Cells cells);

}  // namespace slotwise::bigquery
