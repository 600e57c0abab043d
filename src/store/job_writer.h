#pragma once

#include "store/job_flush.h"
#include "store/job_spool.h"

namespace slotwise::store {

// Merges the spool's jobs into the store, a batch at a time.
void store_jobs(JobSpool& spool, const FlushContext& context);

}  // namespace slotwise::store
