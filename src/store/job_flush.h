#pragma once

#include "base/window_set.h"
#include "store/appender.h"
#include "store/job_use_rows.h"
#include "store/stored_jobs.h"

namespace slotwise::store {

struct FlushContext {
  Connection& connection;
  Micros now;
  const Progress& progress;
  WriteSummary& summary;
  WindowSet& touched;  // gains the time in which use changed
};

// Merges batches with what the store knows of their jobs and scripts, and writes the rows that
// change. DuckDB takes one batch's rows while the caller prepares the next.
class JobFlush {
 public:
  explicit JobFlush(const FlushContext& context);

  // Returns when its jobs were created, give or take the time in which they may be stored.
  Window add(JobBatch& batch);
  void wait();  // until the tables have every row

 private:
  struct Rewrite;

  std::vector<Rewrite> find_changes(JobBatch& batch);
  void compare_with_stored(Rewrite& rewrite);
  void delete_outdated(const std::vector<Rewrite>& rewrites, const JobExtent& extent);
  void append(const std::vector<Rewrite>& rewrites);
  void touch(Window window);

  const FlushContext& context_;
  RowCounts& timeline_counts_ = context_.summary[ViewId::jobs_timeline];
  Appender facts_table_;
  Appender use_table_;
  UseRows use_;
  Window last_touched_;
};

}  // namespace slotwise::store
