#pragma once

#include "base/window_set.h"
#include "store/appender.h"
#include "store/fresh_rollups.h"
#include "store/job_rows.h"
#include "store/stored_jobs.h"

namespace slotwise::store {

struct FlushContext {
  Connection& connection;
  Micros now;
  const Progress& progress;
  WriteSummary& summary;
  WindowSet& touched;  // gains the hours whose rollups must be rebuilt
};

// Merges batches with what the store knows of their jobs and scripts, and writes the rows that
// change. DuckDB takes one batch's rows while the caller prepares the next.
class JobFlush {
 public:
  explicit JobFlush(const FlushContext& context);

  // Returns when its jobs were created, give or take the time in which they may be stored.
  Window add(JobBatch& batch);
  void finish();

 private:
  struct Rewrite;

  std::vector<Rewrite> find_changes(JobBatch& batch);
  void compare_with_stored(Rewrite& rewrite);
  void delete_outdated(const std::vector<Rewrite>& rewrites, const JobExtent& extent);

  void append(BatchJob& entry, bool has_new_use);
  JobFacts derive_facts(const BatchJob& entry, Job& job, RowCounts& timeline_counts);

  const FlushContext& context_;
  RowCounts& timeline_counts_ = context_.summary[ViewId::jobs_timeline];
  Appender facts_table_;
  Appender later_use_table_;
  FreshRollups rollups_;
  UseRows use_;
};

}  // namespace slotwise::store
