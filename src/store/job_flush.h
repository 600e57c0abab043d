#pragma once

#include "base/window_set.h"
#include "store/appender.h"
#include "store/fresh_rollups.h"
#include "store/job_rows.h"
#include "store/known_keys.h"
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

  // `next_batch` is about when the first job of the next was created, if there is one.
  void add(JobBatch& batch, Second next_batch = kForever);
  void finish();

  // When the jobs so far were created, give or take the time in which they may be stored.
  Window created() const { return created_; }
  bool has_read_store() const { return has_read_store_; }  // for the last batch

 private:
  struct Rewrite;

  std::vector<Rewrite> find_changes(JobBatch& batch, Second next_batch);
  void remember(const Job& job, const JobFacts& facts);
  void write_all_jobs();
  void compare_with_stored(Rewrite& rewrite);
  void delete_outdated(const std::vector<Rewrite>& rewrites, const JobExtent& extent);

  void append(BatchJob& entry, const Rewrite& rewrite);
  JobFacts derive_facts(const BatchJob& entry, const Family& family, Job& job,
                        RowCounts& timeline_counts);

  const FlushContext& context_;
  RowCounts& timeline_counts_ = context_.summary[ViewId::jobs_timeline];
  InsertQueue queue_{context_.connection};
  Appender facts_table_;
  Appender later_use_table_;
  FreshRollups rollups_;
  UseRows use_;
  KnownKeys known_{context_.connection};
  Window created_{kForever, 0};
  bool has_read_store_ = false;
};

}  // namespace slotwise::store
