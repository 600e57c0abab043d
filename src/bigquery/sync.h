#pragma once

#include "base/answer.h"
#include "bigquery/reads.h"

namespace slotwise::bigquery {

// Copies what the store lacks: a row for each view, with exit code 1 if access to some was denied.
// Any other failure throws, and what was committed before it stays. Syncs take turns.
Answer sync(store::Store& store, const Settings& settings, const Request& request,
            Occasion occasion);

// Held while a sync writes a window, which can take minutes.
std::timed_mutex& window_being_written();

// The queries that sync() would run now, with BigQuery's estimates. It bills and stores nothing.
Answer dry_run(store::Reader& reader, const Settings& settings, const Request& request);

}  // namespace slotwise::bigquery
