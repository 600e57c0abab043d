#pragma once

#include "store/job_batch.h"
#include "store/known_keys.h"
#include "store/stored_jobs.h"

namespace slotwise::store {

// When the job, or its script or children, may have been created as the store has it.
Window family_created(const JobBatch::Entry& entry);

// Tells the scripts and the children in a batch of each other.
void link_families(JobBatch& batch);

// The keys of a linked batch's jobs and scripts that may be in the store. Widens `created`
// to when those may have been.
std::vector<int64_t> keys_to_load(JobBatch& batch, const KnownKeys& known, Window& created);

// Loads those jobs and their descendants, as far as they were created within `created`.
JobExtent load_families(Connection& connection, JobBatch& batch, std::vector<int64_t> keys,
                        Window created);

}  // namespace slotwise::store
