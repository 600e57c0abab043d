#pragma once

#include <memory>

#include "base/window_set.h"
#include "store/job_batch.h"

namespace slotwise::store {

// The part of Writer that takes jobs and their seconds. It merges them into the store a batch at
// a time, and writes only the rows that change.
class JobWriter {
 public:
  JobWriter(Connection& connection, Micros now, const Progress& progress, WriteSummary& summary);

  void add_job(const Job& job);
  bool add_second(const JobRef& job, std::string_view reservation_id, const JobSecond& second);
  void end_source(Second time);
  // Returns the time in which use changed.
  WindowSet finish();

 private:
  void flush_if_full();
  void flush();
  void join_jobs_without_project();

  Connection& connection_;
  Micros now_;
  const Progress& progress_;
  WriteSummary& summary_;
  std::unique_ptr<JobBatch> batch_ = std::make_unique<JobBatch>();
  std::vector<BatchJob*> in_source_;
  WindowSet touched_;
  Window created_{kForever, 0};
};

}  // namespace slotwise::store
