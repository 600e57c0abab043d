#pragma once

#include "base/window_set.h"
#include "store/job_batch.h"

namespace slotwise::store {

struct FlushContext {
  Connection& connection;
  Micros now;
  const Progress& progress;
  WriteSummary& summary;
  WindowSet& touched;  // gains the time in which use changed
};

// Merges a batch with what the store knows of its jobs and their scripts, and writes the rows that
// change. Returns when its jobs were created, give or take the time in which they may be stored.
Window flush_jobs(JobBatch& batch, const FlushContext& context);

}  // namespace slotwise::store
